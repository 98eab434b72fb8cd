; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: scalar offsets that add up to less than 0
s_add_u32 s4, s4, 32
s_mov_b32 s21, 8
+s_mov_b32 s21, 16
s_load_dword s20, s[4:5], s21 offset:-16
; kind: addressing
; has: error: the offsets of this scalar access add up to -8

; case: a base and an offset that are both unaligned
s_add_u32 s4, s4, 2
+s_sub_u32 s4, s4, 2
s_load_dword s20, s[4:5], 2
; kind: addressing
; has: warning: the sources disagree

; case: ds_append with M0 set
ds_write_b32 v1, v0
s_mov_b32 m0, 16
+s_mov_b32 m0, 0
s_nop 0
ds_append v4
; kind: addressing
; has: warning: the sources disagree on whether ds_append adds M0

; case: a transposing read with lanes off
; mcpu: gfx950
s_mov_b64 exec, 1
+s_mov_b64 exec, -1
v_mov_b32 v4, 0
ds_read_b64_tr_b8 v[6:7], v4
; kind: addressing
; has: all lanes to be active
