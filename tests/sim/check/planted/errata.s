; RDNA's hazards. The form of these cases is given in ../planted.c.

; case: a store's base is overwritten
; mcpu: gfx1010
; spared: gfx1030
global_store_dword v1, v0, s[4:5]
+s_waitcnt_depctr 0xffe3
-s_waitcnt_depctr 0xffe7
s_mov_b32 s5, 0
; kind: hazard
; has: error: on gfx1010, s5 is overwritten
; has: needs `s_waitcnt_depctr 0xffe3` before line 4

; case: or its EXEC, with no vector instruction between them
; mcpu: gfx1010
ds_write_b32 v1, v0
+v_nop
s_mov_b32 exec_lo, 1
; kind: hazard
; has: exec_lo is overwritten

; case: LLVM also waits for a load that is done
; mcpu: gfx1010
global_load_dword v4, v1, s[4:5]
s_waitcnt vmcnt(0)
+s_waitcnt 0
s_mov_b32 s4, 0
; kind: hazard
; has: warning:

; case: the VALU overwrites a scalar load's base
; mcpu: gfx1010
; spared: gfx1030
s_load_dword s20, s[4:5], 0
+s_mov_b32 null, 0
-s_nop 7
v_readfirstlane_b32 s4, v0
; kind: hazard
; has: needs `s_mov_b32 null, 0`

; case: v_cmpx follows a scalar read of EXEC
; mcpu: gfx1010
; spared: gfx1030
s_mov_b32 s20, exec_lo
+s_waitcnt_depctr 0xfffe
v_cmpx_lt_u32 3, v0
; kind: hazard
; has: needs `s_waitcnt_depctr 0xfffe`

; case: another write of a mask parts them too
; mcpu: gfx1010
s_mov_b32 s20, exec_lo
+v_cmp_lt_u32 vcc_lo, 3, v0
-v_mov_b32 v4, 0
v_cmpx_lt_u32 3, v0
; kind: hazard
; has: overwrite EXEC

; case: a branch lies between the LDS and vector memory
; mcpu: gfx1010
; spared: gfx1030
ds_write_b32 v1, v0
s_cbranch_execz over
over:
+s_waitcnt_vscnt null, 0
global_store_dword v[2:3], v0, off
; kind: hazard
; has: needs `s_waitcnt_vscnt null, 0x0`

; case: only the last access before the branch counts
; mcpu: gfx1010
global_store_dword v[2:3], v0, off
+ds_write_b32 v1, v0
s_branch over
over: ds_write_b32 v1, v0
; kind: hazard
; has: only a branch between them

; case: a branch by 0x3f
; mcpu: gfx1010
; spared: gfx1030
-s_branch 0x3f
+s_branch 0x40
.rept 64
s_nop 0
.endr
; kind: hazard
; has: 0x3f

; case: a permute follows v_cmpx
; mcpu: gfx1010
; mcpu: gfx1100
; mcpu: gfx1200
; spared: gfx1030
v_mov_b32 v4, 0
v_cmpx_lt_u32 3, v0
v_nop
+v_mov_b32 v0, v0
v_permlane16_b32 v4, v0, 0, 0
; kind: hazard
; has: needs `v_mov_b32_e32 v0, v0`

; case: s_denorm_mode follows a float atomic
; mcpu: gfx1010
; mcpu: gfx1030
; spared: gfx1100
global_atomic_fmax v[2:3], v0, off
s_nop 1
+s_nop 0
s_denorm_mode 0
; kind: hazard
; has: needs `s_nop 0`

; case: a transcendental's result is used within five
; mcpu: gfx1100
; spared: gfx1150
; spared: gfx1200
v_rcp_f32 v4, v0
.rept 5
v_mov_b32 v5, 0
.endr
+v_mov_b32 v5, 0
v_add_f32 v6, v0, v4
; kind: hazard
; has: v4 is read before a transcendental
; has: needs `s_waitcnt_depctr 0xfff`

; case: two more transcendentals end that
; mcpu: gfx1100
v_rcp_f32 v4, v0
v_rcp_f32 v5, v0
+v_rcp_f32 v6, v0
v_dual_mov_b32 v8, v1 :: v_dual_mov_b32 v9, v4
; kind: hazard
; has: v4 is read

; case: and so does a memory instruction
; mcpu: gfx1100
v_rcp_f32 v4, v0
+ds_store_b32 v1, v0
v_mov_b32 v5, v4
; kind: hazard
; has: v4 is read

; case: the halves of a register are apart
; mcpu: gfx1100
v_rcp_f16 v1.h, v0.l
+v_add_f16 v4.l, v1.l, v1.l
-v_add_f16 v4.l, v1.l, v1.h
; kind: hazard
; has: v1 is read

; case: a 64-bit multiply-add overwrites a factor
; mcpu: gfx1100
; spared: gfx1150
+v_mad_u64_u32 v[2:3], null, v0, v1, v[2:3]
-v_mad_u64_u32 v[1:2], null, v0, v1, v[2:3]
; kind: hazard
; has: overlaps a factor

; case: sources are written on both sides of a change of EXEC
; mcpu: gfx1100
; mcpu: gfx1150
; spared: gfx1200
v_cmp_lt_u32 vcc, 3, v0
v_mov_b32 v4, 0
s_mov_b64 exec, vcc
v_mov_b32 v6, 0
v_mov_b32 v6, 0
+v_mov_b32 v6, 0
v_mov_b32 v5, 1
v_add_nc_u32 v6, v4, v5
; kind: hazard
; has: v4 may be read wrongly

; case: which a wave32 may do
; mcpu: gfx1100
v_cmp_lt_u32 vcc_lo, 3, v0
v_mov_b32 v4, 0
s_mov_b32 exec_lo, vcc_lo
v_mov_b32 v5, 1
v_add_nc_u32 v6, v4, v5

; case: the scalar unit rewrites a wave64's mask
; mcpu: gfx1100
; spared: gfx1030
v_cndmask_b32 v4, 0, 1, s[4:5]
s_mov_b64 s[4:5], 0
+s_waitcnt_depctr 0xfffe
s_mov_b32 s20, s5
; kind: hazard
; has: error: on gfx1100, s5 may give its old value

; case: a carry is a mask too, but not one that its own instruction rewrites
; mcpu: gfx1100
v_add_co_ci_u32 v4, s[4:5], 0, v0, s[4:5]
v_cndmask_b32 v4, 0, 1, s[4:5]
v_add_co_ci_u32 v4, s[8:9], 0, v0, s[8:9]
s_mov_b64 s[8:9], 0
+s_waitcnt_depctr 0xfffe
s_mov_b32 s20, s8
; kind: hazard
; has: error: on gfx1100, s8 may give its old value

; case: only newer compilers wait when the VALU does
; mcpu: gfx1100
v_cndmask_b32 v4, 0, 1, s[4:5]
v_cmp_lt_u32 s[4:5], 3, v0
+s_waitcnt_depctr 0xf1ff
v_cndmask_b32 v4, 0, 1, s[4:5]
; kind: hazard
; has: warning:

; case: the scalar unit rewrites a pair that the VALU has read
; mcpu: gfx1200
; spared: gfx1100
v_mov_b32 v4, s5
s_mov_b32 s4, 1
+s_wait_alu 0xfffe
-s_waitcnt_depctr 0xf1fd
s_mov_b32 s20, s4
; kind: hazard
; has: needs `s_wait_alu 0xfffe`

; case: setting a bit reads the rest
; mcpu: gfx1200
v_mov_b32 v4, s5
s_mov_b32 s4, 1
+s_wait_alu 0xfffe
s_bitset1_b32 s4, 3
; kind: hazard
; has: s4 may give its old value

; case: the VALU rewrites it
; mcpu: gfx1200
v_mov_b32 v4, s5
v_readfirstlane_b32 s4, v0
+s_wait_alu 0xf1ff
-s_wait_alu 0xfffc
v_mov_b32 v4, s4
; kind: hazard
; has: needs `s_wait_alu 0xf1ff`

; case: VCC has a field of its own
; mcpu: gfx1200
.rept 2
v_cmp_lt_u32 vcc_lo, 3, v0
+s_wait_alu 0xfffd
-s_wait_alu 0xf1fe
v_cndmask_b32 v4, v0, v1, vcc_lo
.endr
; kind: hazard
; has: needs `s_wait_alu 0xfffd`

; case: a scalar load waits for all such writes
; mcpu: gfx1200
v_mov_b32 v4, s10
s_mov_b32 s10, 1
+s_load_b32 s21, s[4:5], 0
v_mov_b32 v4, s10
; kind: hazard
; has: s10 may give its old value

; case: four ds_nop make a wave32 forget its reads
; mcpu: gfx1200
v_mov_b32 v4, s10
ds_nop
ds_nop
ds_nop
+ds_nop
s_mov_b32 s10, 1
v_mov_b32 v4, s10
; kind: hazard
; has: s10 may give its old value

; case: a write before a call is read after it
; mcpu: gfx1200
v_mov_b32 v4, s10
s_mov_b32 s10, 1
+s_wait_alu 0xfffe
s_call_b64 s[30:31], callee
callee: v_mov_b32 v4, s10
; kind: hazard
; has: s10 may give its old value

; case: a matrix is multiplied by the last one's result, and not just added to it
; mcpu: gfx1100
.rept 2
v_wmma_i32_16x16x16_iu4 v[8:15], v[0:1], v[0:1], v[8:15]
.endr
+v_nop
v_wmma_i32_16x16x16_iu4 v[16:23], v[0:1], v[14:15], v[16:23]
; kind: hazard
; has: needs `v_nop`

; case: or takes its indices from it
; mcpu: gfx1200
v_wmma_i32_16x16x16_iu4 v[8:15], v0, v0, v[8:15]
+v_nop
v_swmmac_i32_16x16x32_iu4 v[16:23], v0, v[0:1], v8
; kind: hazard
; has: needs `v_nop`

; case: the VGPRs are freed with no s_nop
; mcpu: gfx1100
; mcpu: gfx1200
global_store_b32 v[2:3], v0, off
+s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
; kind: hazard
; has: warning:
