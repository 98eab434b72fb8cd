; Copies the aligned 16 bytes at the first argument to the second, with a vector load and then a
; scalar one. Compilers widen loads like this past the end of the data.
s_load_dwordx4 s[4:7], s[0:1], 0
v_mov_b32 v4, 0
s_waitcnt lgkmcnt(0)
global_load_dwordx4 v[0:3], v4, s[4:5]
s_load_dwordx4 s[8:11], s[4:5], 0
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dwordx4 v4, v[0:3], s[6:7]
v_mov_b32 v0, s11
global_store_dword v4, v0, s[6:7] offset:16
s_endpgm
