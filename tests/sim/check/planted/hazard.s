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
