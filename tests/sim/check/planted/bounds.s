; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: a store past a descriptor's range
s_movk_i32 s10, 252
+s_movk_i32 s10, 256
buffer_store_dword v0, v1, s[8:11], 0 offen
; kind: bounds
; has: offset 252 is outside

; case: a scalar load past a descriptor's range
s_mov_b32 s10, 4
+s_mov_b32 s10, 8
s_buffer_load_dwordx2 s[20:21], s[8:11], 0
; kind: bounds
; has: gives 0

; case: M0 limits LDS
; mcpu: gfx803
s_mov_b32 m0, 0
+s_mov_b32 m0, -1
ds_write_b32 v1, v0
; kind: bounds
; has: `s_mov_b32 m0, -1`

; case: past the workgroup's LDS
+v_lshrrev_b32 v1, 4, v1
ds_write_b8 v1, v0 offset:65500
; kind: bounds
; has: workgroup's 65536 bytes

; case: an offset of 2^31 into a descriptor of nearly that size is a mask, but -4 is not
s_mov_b32 s10, 0x7ffffffe
v_mov_b32 v4, -4
+v_mov_b32 v4, 0x80000000
buffer_load_dwordx2 v[6:7], v4, s[8:11], 0 offen
; kind: bounds
; has: offset 4294967292 is outside

; case: nor is 2^31 into a descriptor with a size of its own
+s_mov_b32 s10, 0x7ffffffe
v_mov_b32 v4, 0x80000000
buffer_store_dword v0, v4, s[8:11], 0 offen offset:64
; kind: bounds
; has: offset 2147483712 is outside
