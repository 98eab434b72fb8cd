; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: DPP reads a fresh VGPR
v_mov_b32 v4, v0
s_nop 0
+s_nop 0
v_mov_b32 v5, v4 row_shr:1 bound_ctrl:0
; kind: hazard
; has: needs `s_nop 0` before line 4

; case: a buffer access reads an SGPR that the vector unit wrote
; mcpu: gfx803
v_readfirstlane_b32 s20, v0
+s_nop 4
buffer_load_dword v4, off, s[8:11], s20
; kind: hazard
; has: `s_nop 4`

; case: s_buffer_load reads a fresh descriptor
; mcpu: gfx600
s_mov_b32 s10, 64
+s_nop 3
s_buffer_load_dword s20, s[8:11], 0
; kind: hazard
; has: warning: s_buffer_load needs 4

; case: gfx7 needs no wait before the buffer access
; mcpu: gfx700
v_readfirstlane_b32 s20, v0
buffer_load_dword v4, off, s[8:11], s20

; case: v_div_fmas reads a fresh VCC
; mcpu: gfx600
v_cmp_eq_u32 vcc, 0, v0
+s_nop 3
v_div_fmas_f32 v4, v0, v0, v0
; kind: hazard
; has: v_div_fmas needs 4

; case: a matrix result is read too soon
; mcpu: gfx90a
v_mfma_f32_32x32x2f32 a[0:15], v0, v0, 0
+s_nop 15
+s_nop 2
v_accvgpr_read_b32 v4, a15
; kind: hazard
; has: needs `s_nop 15` and `s_nop 2` before line

; case: a matrix result outlasts a long run of other instructions
; mcpu: gfx950
v_mfma_f32_32x32x4_2b_f16 a[0:31], v[0:1], v[0:1], 0
.rept 19
v_mov_b32 v4, 0
.endr
+s_nop 0
v_accvgpr_read_b32 v4, a31
; kind: hazard
; has: needs 20 wait states after a matrix instruction, but has 19

; case: a chain of matrix instructions needs no wait, but a move of its C does
; mcpu: gfx942
v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], 0
v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], v[4:7]
+s_nop 4
v_mfma_f32_16x16x16_f16 v[8:11], v[0:1], v[0:1], v[6:9]
; kind: hazard
; has: whose C overlaps the result needs 5

; case: a store comes just behind a move of an AGPR
; mcpu: gfx908
v_mov_b32 v4, 0
v_accvgpr_write_b32 a0, 0
+s_nop 0
ds_write_b32 v4, v4
; kind: hazard
; has: just behind a move of an AGPR

; case: another instruction in that place is enough
; mcpu: gfx908
v_mov_b32 v4, 0
v_mov_b32 v5, 0
ds_write_b32 v4, v4

; case: a store comes just behind an f64 matrix instruction
; mcpu: gfx90a
v_mov_b32 v4, 0
v_mfma_f64_4x4x4f64 a[0:1], v[0:1], v[0:1], 0
+s_nop 0
ds_write_b32 v4, v4
; kind: hazard
; has: just behind an f64 matrix instruction

; case: a fresh mask is only doubtful
; mcpu: gfx942
v_cmp_eq_u32 vcc, 0, v0
+s_nop 1
v_cndmask_b32 v4, v0, v0, vcc
; kind: hazard
; has: warning: a VALU read of it as a mask needs 2

; case: so is a matrix result across a call
; mcpu: gfx942
v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, 0
+s_nop 2
s_call_b64 s[20:21], 0
v_mov_b32 v8, v4
; kind: hazard
; has: warning: a VALU read of the result needs 4

; case: the count of a 64-bit shift is in the last register
; mcpu: gfx90a
.set registers, 8
+.set registers, 9
k:
v_mov_b32 v7, 1
v_lshlrev_b64 v[2:3], v7, 1
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr registers
.amdhsa_accum_offset 8
.amdhsa_next_free_sgpr 8
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
; kind: hazard
; has: misreads a count in v7
