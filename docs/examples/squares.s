; A bare listing: s[0:1] points at the arguments, and v0 holds each work-item's id.
    s_load_dwordx2 s[4:5], s[0:1], 0    ; out
    v_mul_u32_u24 v1, v0, v0
    v_lshlrev_b32 v2, 2, v0             ; four bytes for each element
    s_waitcnt lgkmcnt(0)
    global_store_dword v2, v1, s[4:5]
    s_endpgm
