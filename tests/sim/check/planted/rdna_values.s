; RDNA's registers and addresses. The form of these cases is given in ../planted.c.

; case: a 16-bit result leaves the other half unwritten
; mcpu: gfx1030
; mcpu: gfx1100
+v_mov_b32 v4, 0
v_cvt_f16_f32 v4, v0
global_store_short v[2:3], v4, off
global_store_dword v[2:3], v4, off
; kind: uninit
; has: t.s:4:1: error: the value that this stores

; case: the two halves are written in turn
; mcpu: gfx1100
; mcpu: gfx1200
v_mov_b16 v4.h, v0.l
+v_mov_b16 v4.l, v0.l
global_store_d16_hi_b16 v[2:3], v4, off
global_store_b32 v[2:3], v4, off
; kind: uninit
; has: t.s:4:1: error: the value that this stores

; case: a comparison reads the half that is unwritten
; mcpu: gfx1100
v_mov_b16 v4.l, v0.l
+v_cmpx_eq_u16 v4.l, v0.l
-v_cmpx_eq_u16 v4.h, v0.l
; kind: uninit
; has: this branch

; case: the operations of a VOPD are apart
; mcpu: gfx1100
v_dual_mov_b32 v4, v20 :: v_dual_mov_b32 v5, v21
v_dual_mov_b32 v6, v4 :: v_dual_mov_b32 v7, v1
+global_store_b32 v[2:3], v7, off
-global_store_b32 v[2:3], v5, off
; kind: uninit
; has: never written (v21)

; case: null reads as 0, whatever is written to it
; mcpu: gfx1030
; mcpu: gfx1200
s_mov_b64 null, s[20:21]
v_add_co_u32 v5, null, v20, v0
+v_mov_b32 v4, null
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (v4)

; case: a wave32's masks leave the next register alone
; mcpu: gfx1030
v_cmp_lt_u32 vcc_lo, 3, v0
+s_mov_b32 vcc_hi, 0
s_mov_b32 exec_hi, s20
v_cndmask_b32 v4, 0, vcc_hi, vcc_lo
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (vcc_hi)

; case: a permute fetches inactive lanes
; mcpu: gfx1030
; mcpu: gfx1100
+v_mov_b32 v4, 0
s_mov_b32 exec_lo, 0xffff
v_mov_b32 v4, 0
v_mov_b32 v5, 0
v_permlanex16_b32 v5, v4, 0, 0 op_sel:[1,0]
global_store_dword v[2:3], v5, off
; kind: uninit
; has: (v4)

; case: so does DPP8
; mcpu: gfx1030
s_mov_b32 exec_lo, 1
v_mov_b32 v4, 0
+v_mov_b32 v5, v4 dpp8:[1,1,1,1,1,1,1,1]
-v_mov_b32 v5, v4 dpp8:[1,1,1,1,1,1,1,1] fi:1
global_store_dword v[2:3], v5, off
; kind: uninit
; has: (v4)

; case: v_permlane64 brings the other half of the wave
; mcpu: gfx1100
; items: 64
; group: 64
v_cmp_gt_u32 vcc, 32, v0
+v_mov_b32 v4, 0
s_mov_b64 exec, vcc
v_mov_b32 v4, 0
v_permlane64_b32 v5, v4
global_store_b32 v[2:3], v5, off
; kind: uninit
; has: (v4)

; case: a scalar float comparison
; mcpu: gfx1150
+s_mov_b32 s20, 0
s_cmp_eq_f32 s20, 1.0
s_cbranch_scc1 over
s_nop 0
over:
; kind: uninit
; has: this branch

; case: a block of registers is loaded where M0 says
; mcpu: gfx1200
s_mov_b32 m0, 0x80000001
v_mov_b32 v63, 0
scratch_store_block off, v[32:63], off
+s_mov_b32 m0, 0x80000000
-s_mov_b32 m0, 0x40000001
scratch_load_block v[64:95], off, off
v_mov_b32 v66, 0
s_wait_loadcnt 0
global_store_b32 v[2:3], v95, off
; kind: uninit
; has: (v95)

; case: a vector instruction follows the freeing of the VGPRs
; mcpu: gfx1100
+v_mov_b32 v4, 0
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
-v_mov_b32 v4, 0
; kind: resources
; has: has given up its VGPRs

; case: a flat access has an offset
; mcpu: gfx1010
; spared: gfx1030
+global_load_dword v4, v[2:3], off offset:4
-flat_load_dword v4, v[2:3] offset:4
; kind: addressing
; has: ignores its offset

; case: a wide LDS access is not aligned
; mcpu: gfx1010
; spared: gfx1030
v_lshlrev_b32 v4, 3, v0
+ds_write2_b32 v4, v0, v1 offset0:1 offset1:2
-ds_write_b64 v4, v[0:1] offset:4
; kind: addressing
; has: must be aligned to 8

; case: a scratch offset is negative and unaligned
; mcpu: gfx1030
; spared: gfx1100
v_mov_b32 v4, 8
+scratch_store_byte v4, v0, off offset:-4
-scratch_store_byte v4, v0, off offset:-3
; kind: addressing
; has: not a multiple of 4

; case: the parts of a scratch address carry
; mcpu: gfx1100
; spared: gfx1200
v_mov_b32 v4, 3
s_mov_b32 s20, 4
+scratch_store_b8 v4, v0, s20 offset:4
-scratch_store_b8 v4, v0, s20 offset:1
; kind: addressing
; has: two low bits

; case: a buffer's range is checked by its mode
; mcpu: gfx1030
; mcpu: gfx1100
; mcpu: gfx1200
s_mov_b32 s11, 0x31016fac
-s_mov_b32 s10, 64
+s_mov_b32 s10, 128
buffer_load_dword v4, v1, s[8:11], null offen
; kind: bounds
; has: offset 64 is outside
