clamp_all(int*, int, int):                       ; @clamp_all(int*, int, int)
        s_clause 0x1
        s_load_dword s2, s[4:5], 0x1c
        s_load_dwordx2 s[0:1], s[4:5], 0x8
        s_waitcnt lgkmcnt(0)
        s_and_b32 s2, s2, 0xffff
        v_mad_u64_u32 v[0:1], null, s6, s2, v[0:1]
        v_cmp_gt_i32_e32 vcc_lo, s1, v0
        s_and_saveexec_b32 s1, vcc_lo
        s_cbranch_execz .LBB0_2
        s_load_dwordx2 s[2:3], s[4:5], 0x0
        v_ashrrev_i32_e32 v1, 31, v0
        v_lshlrev_b64 v[0:1], 2, v[0:1]
        s_waitcnt lgkmcnt(0)
        v_add_co_u32 v0, vcc_lo, s2, v0
        v_add_co_ci_u32_e64 v1, null, s3, v1, vcc_lo
        global_load_dword v2, v[0:1], off
        s_waitcnt vmcnt(0)
        v_min_i32_e32 v2, s0, v2
        global_store_dword v[0:1], v2, off
.LBB0_2:
        s_endpgm
