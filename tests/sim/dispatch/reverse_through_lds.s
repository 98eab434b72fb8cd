; Work-item i of 256 adds 255 - i to data[i], having got it from another wave.
v_lshlrev_b32 v4, 2, v0
ds_write_b32 v4, v0
s_waitcnt lgkmcnt(0)
s_barrier
v_sub_u32 v5, 1020, v4
ds_read_b32 v5, v5
s_waitcnt lgkmcnt(0)
buffer_store_dword v5, off, s[12:15], 0
global_atomic_add v4, v5, s[4:5]
