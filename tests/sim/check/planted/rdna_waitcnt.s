; RDNA's counters. The form of these cases is given in ../planted.c.

; case: a store does not count in vmcnt
; mcpu: gfx1010
; mcpu: gfx1030
; mcpu: gfx1100
; spared: gfx900
global_load_dword v4, v[2:3], off
global_store_dword v[2:3], v0, off
s_waitcnt vmcnt(1)
+s_waitcnt vmcnt(0)
v_mov_b32 v5, v4
; kind: waitcnt
; has: needs `s_waitcnt vmcnt(0)` before line 5

; case: an atomic counts there if it returns
; mcpu: gfx1030
global_load_dword v4, v[2:3], off
+global_atomic_add v6, v[2:3], v0, off glc
-global_atomic_add v[2:3], v0, off
s_waitcnt vmcnt(1)
v_mov_b32 v5, v4
; kind: waitcnt
; has: v4 is read

; case: an invalidation of gfx10 does not count
; mcpu: gfx1030
global_load_dword v4, v[2:3], off
buffer_gl0_inv
+s_waitcnt vmcnt(0)
-s_waitcnt vmcnt(1)
v_mov_b32 v5, v4
; kind: waitcnt
; has: vmcnt(0)

; case: a wait may add a register to its count
; mcpu: gfx1030
s_mov_b32 s20, 1
global_load_dword v4, v[2:3], off
global_load_dword v5, v[2:3], off
+s_waitcnt_vmcnt s20, 0
-s_waitcnt_vmcnt s20, 1
v_mov_b32 v6, v4
; kind: waitcnt
; has: vmcnt(1)

; case: lgkmcnt counts to 63
; mcpu: gfx1030
; mcpu: gfx1100
; spared: gfx900
ds_write_b32 v1, v0
ds_read_b32 v4, v1
.rept 20
ds_read_b32 v5, v1
.endr
+s_waitcnt lgkmcnt(20)
v_mov_b32 v6, v4
; kind: waitcnt
; has: lgkmcnt(20)

; case: a flat load keeps its place among LDS loads
; mcpu: gfx1030
ds_write_b32 v1, v0
ds_read_b32 v4, v1
flat_load_dword v5, v[2:3]
+s_waitcnt lgkmcnt(1)
-s_waitcnt lgkmcnt(2)
v_mov_b32 v6, v4
; kind: waitcnt
; has: lgkmcnt(1)

; case: gfx12 counts scalar loads apart from the LDS
; mcpu: gfx1200
s_load_b32 s20, s[4:5], 0
+s_wait_kmcnt 0
-s_wait_dscnt 0
s_mov_b32 s21, s20
; kind: waitcnt
; has: needs `s_wait_kmcnt 0x0`

; case: and the reverse
; mcpu: gfx1200
ds_store_b32 v1, v0
ds_load_b32 v4, v1
ds_load_b32 v5, v1
+s_wait_dscnt 1
-s_wait_kmcnt 0
v_mov_b32 v6, v4
; kind: waitcnt
; has: needs `s_wait_dscnt 0x1`

; case: one instruction waits for two counters
; mcpu: gfx1200
ds_store_b32 v1, v0
ds_load_b32 v4, v1
global_load_b32 v5, v[2:3], off
global_inv
+s_wait_loadcnt_dscnt 0x100
-s_wait_storecnt_dscnt 0
v_add_nc_u32 v6, v4, v5
; kind: waitcnt
; has: needs `s_wait_loadcnt 0x1`

; case: two loads of gfx12 land in either order
; mcpu: gfx1200
; spared: gfx1100
global_load_b32 v4, v[2:3], off
+s_wait_loadcnt 0
global_load_b32 v4, v[2:3], off offset:4
; kind: waitcnt
; has: v4 is overwritten

; case: a message is answered late
; mcpu: gfx1100
; mcpu: gfx1200
s_sendmsg_rtn_b64 s[20:21], sendmsg(MSG_RTN_GET_REALTIME)
+s_waitcnt lgkmcnt(0)
s_mov_b32 s22, s20
; kind: waitcnt
; has: needs `s_waitcnt lgkmcnt(0)`
; has: needs `s_wait_kmcnt 0x0`

; case: so is a signal that asks whether it is the first
; mcpu: gfx1200
s_cmp_eq_u32 0, 0
s_barrier_signal_isfirst -1
+s_barrier_wait -1
s_cselect_b32 s20, 1, 0
; kind: waitcnt
; has: scc is read

; case: the VGPRs are freed under a store to scratch
; mcpu: gfx1100
scratch_store_b32 off, v0, off
global_store_b32 v[2:3], v0, off
+s_waitcnt_vscnt null, 1
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
; kind: waitcnt
; has: needs `s_waitcnt_vscnt null, 0x1`

; case: a permute fetches a lane that is now inactive
; mcpu: gfx1030
v_mov_b32 v4, 0
v_mov_b32 v5, 0
s_mov_b32 exec_lo, 0xffff0000
global_load_dword v4, v[2:3], off
s_mov_b32 exec_lo, 0xffff
+s_waitcnt vmcnt(0)
v_permlanex16_b32 v5, v4, 0, 0 op_sel:[1,0]
; kind: waitcnt
; has: v4 is read

; case: in WGP mode a store to the LDS must be done before a barrier
; mcpu: gfx1030
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
ds_write_b32 v4, v0
+s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v6, v5
; kind: waitcnt
; has: error: LDS address 128 is used before wave 1's store

; case: and before the signal of a split one
; mcpu: gfx1200
; items: 64
; group: 64
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 128, v4
ds_store_b32 v4, v0
+s_wait_dscnt 0
s_barrier_signal -1
-s_wait_dscnt 0
s_barrier_wait -1
ds_load_b32 v6, v5
; kind: waitcnt
; has: needs `s_wait_dscnt 0x0` before line 5
