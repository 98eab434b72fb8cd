; case: the dispatch packet comes before the arguments, and a second id is y or z as the launch is
; run: gcnsim run k.s --grid 4,2 --group 2,1 --buf 0=u32:4 --expect 0=u32:4:2 && gcnsim run k.s --grid 4,1,2 --group 2,1,1 --buf 0=u32:4 --expect 0=u32:4:2
; has: s[4:5] = the dispatch packet, s[6:7] = the arguments, s8 = workgroup id x, s9 = workgroup id y
; has: s9 = workgroup id z
k:
        s_load_dword s2, s[4:5], 0x4
        s_load_dwordx2 s[0:1], s[6:7], 0x0
        s_lshl1_add_u32 s8, s9, s8
        s_lshl_b32 s8, s8, 2
        v_mov_b32_e32 v0, s8
        s_waitcnt lgkmcnt(0)
        s_and_b32 s2, s2, 0xffff
        v_mov_b32_e32 v1, s2
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: an id that neither the code nor the launch settles is asked for
; run: gcnsim run k.s --grid 1,2,2 --group 1,1,1 --buf 0=u32:2; echo "status $?"; gcnsim run k.s --grid 1,2,2 --group 1,1,1 --buf 0=u32:2 --set s7=group_z --expect 0=u32:2:0,1
; has: shows which of the workgroup's ids is in s7; say so with --set s7=group_x, group_y or group_z
; has: status 2
k:
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        v_lshlrev_b32_e64 v0, 2, s7
        v_mov_b32_e32 v1, s7
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: a register that no compiler sets is asked for
; run: gcnsim run k.s --buf 0=u32:64
; status: 2
; has: k reads s20, and nothing in the listing says what is there
k:
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        v_add_u32_e32 v1, s20, v0
        s_endpgm

; case: the scratch offset and FLAT_SCRATCH come after the ids, which a mask's junk does not move
; run: gcnsim run k.s --grid 2 --group 1 --check=uninit --buf 0=u32:2 --expect 0=u32:2:0,4
; has: s8 = workgroup id x, s9 = the scratch offset
k:                                        ; @k
        s_add_u32 flat_scratch_lo, s6, s9
        s_addc_u32 flat_scratch_hi, s7, 0
        s_add_u32 s0, s0, s9
        s_addc_u32 s1, s1, 0
        s_load_dwordx2 s[4:5], s[4:5], 0x0
        s_andn2_b64 s[10:11], s[10:11], exec
        v_lshlrev_b32_e64 v1, 2, s8
        buffer_store_dword v1, off, s[0:3], 0 offset:8
        s_mov_b32 s6, 8
        scratch_load_dword v2, off, s6
        s_waitcnt vmcnt(0) lgkmcnt(0)
        global_store_dword v1, v2, s[4:5]
        s_endpgm

; case: gfx1100 pads the user SGPRs, and an id may start a loop
; run: gcnsim run k.s --grid 2 --group 1 --buf 0=u32:4 --expect 0=u32:4:0,1,2,3
; has: gfx1100, which the code fits; waves of 32 lanes; s[0:1] = the arguments, s15 = workgroup id x
k:                                        ; @k
        s_load_b64 s[0:1], s[0:1], 0x0
        s_waitcnt lgkmcnt(0)
.LBB0_1:
        v_lshlrev_b32_e64 v0, 2, s15
        v_mov_b32_e32 v1, s15
        global_store_b32 v0, v1, s[0:1]
        s_add_i32 s15, s15, 2
        s_cmp_lt_u32 s15, 4
        s_cbranch_scc1 .LBB0_1
        s_endpgm

; case: preloaded arguments come before the ids
; run: gcnsim run k.s --mcpu gfx942 --grid 2 --group 1 --buf 0=u32:2 --arg 1=5 --expect 0=u32:2:5
; has: s5 = workgroup id x
k:                                        ; @k
        s_load_dwordx2 s[2:3], s[0:1], 0x0
        s_load_dword s4, s[0:1], 0x8
        s_waitcnt lgkmcnt(0)
        s_branch .LBB0_0
.LBB0_0:
        v_lshlrev_b32_e64 v0, 2, s5
        v_mov_b32_e32 v1, s4
        global_store_dword v0, v1, s[2:3]
        s_endpgm

; case: without an OS the grid's sizes come first
; run: gcnsim run k.s --grid 6 --group 2 --buf 0=u32:1 --expect 0=u32:1:3
; has: the arguments from byte 36
k:                                        ; @k
        s_load_dwordx2 s[2:3], s[0:1], 0x24
        s_load_dword s0, s[0:1], 0x0
        v_mov_b32_e32 v0, 0
        s_waitcnt lgkmcnt(0)
        v_mov_b32_e32 v1, s0
        global_store_dword v0, v1, s[2:3]
        s_endpgm

; case: the hidden arguments stay where the code reads them when an unused argument is left out
; run: gcnsim run k.s --grid 7 --group 7 --buf 0=u32:1 --expect 0=u32:1:7
; has: code object v5 from byte 24
k:
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        s_add_u32 s4, s4, 24
        s_addc_u32 s5, s5, 0
        s_cmp_eq_u32 0, 0
        s_cselect_b32 s2, 12, 18
        v_mov_b32_e32 v0, s2
        global_load_ushort v1, v0, s[4:5]
        v_mov_b32_e32 v0, 0
        s_waitcnt vmcnt(0) lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: code object v4 has the global offset first
; run: gcnsim run k.s --grid 4 --group 4 --global-offset 100 --buf 0=u32:1 --expect 0=u32:1:104
; has: code object v4 from byte 8
k:
        s_load_dword s4, s[4:5], 0x4
        s_load_dwordx4 s[0:3], s[6:7], 0x0
        v_mov_b32_e32 v0, 0
        s_waitcnt lgkmcnt(0)
        s_and_b32 s4, s4, 0xffff
        s_add_i32 s2, s2, s4
        v_mov_b32_e32 v1, s2
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: what may be an argument or a hidden one is asked for
; run: gcnsim run k.s --buf 0=u32:64
; status: 2
; has: k reads byte 8 of its arguments, but those given end at byte 8
k:
        s_load_dwordx4 s[0:3], s[4:5], 0x0
        s_waitcnt lgkmcnt(0)
        v_lshlrev_b32_e64 v1, 1, s2
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: LDS arguments lie clear of the kernel's own variables
; run: gcnsim run k.s --lanes 1 --buf 0=u32:1 --lds 1=16 --expect 0=u32:1:1
; has: s[4:5] = the arguments
k:
        s_load_dwordx4 s[0:3], s[4:5], 0x0
        v_mov_b32_e32 v1, 1
        ds_write_b32 v0, v1
        s_waitcnt lgkmcnt(0)
        v_mov_b32_e32 v2, s2
        ds_write_b32 v2, v0
        ds_read_b32 v1, v0
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: arguments whose sizes put a number where the code reads a pointer
; run: gcnsim run k.s --lanes 1 --arg 0=u64:4 --buf 1=u8:8 --expect 1=u8:8:0,0,0,0,4,0,0,0 && gcnsim run k.s --arg 0=4 --arg 1=5 --arg 2=6 --buf 3=u8:8
; status: 2
; has: k reads a pointer at byte 8 of its arguments, where those given have a shorter value
k:
        s_load_dwordx4 s[0:3], s[4:5], 0x0
        s_waitcnt lgkmcnt(0)
        s_add_u32 s2, s2, s0
        s_addc_u32 s3, s3, 0
        v_mov_b32_e32 v1, s0
        global_store_byte v0, v1, s[2:3]
        s_endpgm

; case: v_mac_f32 shows that denormals are flushed
; run: gcnsim run k.s --lanes 1 --buf 0=u32:1:9 --expect 0=u32:1:0
; has: f32 denormals are flushed
k:
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        v_mac_f32_e32 v2, v0, v0
        v_add_f32_e32 v1, 1, v0
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: inputs that are only passed on to a callee do not move the arguments
; run: gcnsim run k.s --lanes 1 --buf 0=u32:1 --expect 0=u32:1:3
; has: s[4:5] = the arguments
k:
        s_mov_b32 s14, s10
        s_mov_b32 s13, s9
        s_mov_b32 s12, s8
        s_mov_b64 s[10:11], s[6:7]
        s_load_dwordx2 s[6:7], s[4:5], 0x0
        v_mov_b32_e32 v1, 3
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[6:7]
        s_endpgm

; case: turning denormals on for a division shows that they are flushed
; run: gcnsim run k.s --lanes 1 --buf 0=u32:1 --expect v1=u32:1:0
; has: f32 denormals are flushed
k:
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        v_add_f32_e32 v1, 1, v0
        s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
        s_endpgm
