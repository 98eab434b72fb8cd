; Faults that a macro repeats, or that a compiler unrolled from one line, are one finding.
; options: --lanes 128 --buf 0=u32:1024
; edit: /s_waitcnt vmcnt\(1\)/d
; gives: 4 times in all
; gives: fix: needs `s_waitcnt vmcnt(1)`
; edit: /s_barrier/d
; gives: races with a load
; gives: 2 times in all
.macro sum offset
    global_load_dword v2, v1, s[0:1] offset:\offset
    global_load_dword v3, v1, s[0:1] offset:\offset+4
    s_waitcnt vmcnt(1)
    v_add_u32 v4, v2, v0
    s_waitcnt vmcnt(0)
.endm
    s_load_dwordx2 s[0:1], s[0:1], 0
    v_lshlrev_b32 v1, 2, v0
    v_or_b32 v5, 256, v1
    s_waitcnt lgkmcnt(0)
    sum 0
    sum 8
.file 1 "tile.cl"
.loc 1 7
    ds_write_b32 v1, v0
    ds_write_b32 v1, v0 offset:512
    s_waitcnt lgkmcnt(0)
    s_barrier
.loc 1 9
    ds_read_b32 v6, v5
    ds_read_b32 v7, v5 offset:512
    s_endpgm
