; pairs.cl for gfx1100, with DWARF of the shapes that clang gives it.
.file 1 "pairs.cl"
.text
.type k,@function
k:      .loc 1 8 5
        s_load_b64 s[0:1], s[0:1], 0
        v_sub_nc_u32 v5, 0, v0
.Lnegated:
        v_mov_b32 v6, 0
.Lwide: s_mov_b32 s32, 16
        .loc 1 9 5
        v_mov_b32 v1, 5
        v_mov_b32 v2, 0x20001
        scratch_store_b96 off, v[0:2], off
        .loc 1 10 5
        v_and_b32 v1, 1, v0
        v_cmp_eq_u32 vcc_lo, 1, v1
        s_and_saveexec_b32 s4, vcc_lo
        .loc 1 11 5
        s_nop 0
.Lmarked:
        s_or_b32 exec_lo, exec_lo, s4
        s_mov_b32 s4, 2
.Lloop: .loc 1 13 5
        scratch_load_b32 v1, off, off
        s_waitcnt vmcnt(0)
        s_call_b64 s[30:31], twice
        scratch_store_b32 off, v1, off
        .loc 1 14 5
        s_sub_u32 s4, s4, 1
        s_cmp_lg_u32 s4, 0
        s_cbranch_scc1 .Lloop
        .loc 1 15 5
        v_lshlrev_b32 v2, 2, v0
.Lnext: .loc 1 5 5
        v_add_nc_u32 v3, 1, v0
.Lnext_end:
        .loc 1 15 5
        ds_store_b32 v2, v3
        .loc 1 16 5
        s_waitcnt lgkmcnt(0)
        global_store_b32 v2, v1, s[0:1]
        s_endpgm
.Lk_end:
.size k, .-k

; It borrows v0, where its caller has `id`.
.type twice,@function
twice:  .loc 1 2 0
        s_mov_b32 s33, s32
        scratch_store_b32 off, v1, s33
        .loc 1 3 5
        v_swap_b32 v0, v1
        v_lshlrev_b32 v0, 1, v0
        v_swap_b32 v0, v1
        s_setpc_b64 s[30:31]
.Ltwice_end:
.size twice, .-twice

.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 8
.amdhsa_next_free_sgpr 34
.amdhsa_wavefront_size32 1
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_enable_private_segment 1
.amdhsa_private_segment_fixed_size 32
.amdhsa_group_segment_fixed_size 128
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 128, .private_segment_fixed_size: 32, .wavefront_size: 32,
     .sgpr_count: 34, .vgpr_count: 8, .max_flat_workgroup_size: 32,
     .args: [{.name: out, .size: 8, .offset: 0, .value_kind: global_buffer, .address_space: global}]}
.end_amdgpu_metadata

; Each is a code, a tag, whether it has children, and pairs of an attribute and a form.
.section .debug_abbrev
.byte 1, 0x11, 1, 0x25, 8, 0x11, 1, 0x10, 0x17, 0, 0                            ; unit
.byte 2, 0x24, 0, 0x3e, 0xb, 0xb, 0xb, 0, 0                                     ; base type
.byte 3, 0x0f, 0, 0x49, 0x13, 0, 0                                              ; pointer
.byte 4, 0x01, 1, 0x49, 0x13, 0, 0                                              ; array
.byte 5, 0x21, 0, 0x37, 0xb, 0, 0                                               ; its length
.byte 6, 0x13, 1, 0xb, 0xb, 0, 0                                                ; struct
.byte 7, 0x0d, 0, 3, 8, 0x49, 0x13, 0x6b, 0xb, 0xd, 0xb, 0, 0                   ; member
.byte 8, 0x2e, 1, 3, 8, 0x11, 1, 0x12, 1, 0x40, 0x18, 0, 0                      ; function
.byte 9, 0x1d, 1, 3, 8, 0x11, 1, 0x12, 1, 0x58, 0xb, 0x59, 0xb, 0, 0            ; inlined call
.byte 10, 0x34, 0, 3, 8, 0x49, 0x13, 0, 0                                       ; variable
.byte 11, 0x34, 0, 3, 8, 0x49, 0x13, 2, 0x18, 0, 0                              ; with a location
.byte 12, 0x34, 0, 3, 8, 0x49, 0x13, 2, 0x17, 0, 0                              ; with a list
.byte 13, 0x05, 0, 3, 8, 0x49, 0x13, 0, 0                                       ; argument
.byte 14, 0x05, 0, 3, 8, 0x49, 0x13, 2, 0x18, 0, 0                              ; with a location
.byte 0

.macro entry code, name, type
  .byte \code
  .asciz "\name"
  .long \type - .Lunit
.endm
.macro mark ; lit5, swap, xderef
  .byte 0x35, 0x16, 0x18
.endm
.macro vgpr number ; bregx
  .byte 0x92, 0x80 + \number, 12, 0
.endm
.macro range from, to, bytes
  .quad \from, \to
  .short \bytes
.endm

.section .debug_loc
.Lmark_list:
        range k, .Lmarked, 5
        .byte 0x30
        mark
        .byte 0x9f
        range .Lmarked, .Lk_end, 5
        .byte 0x37
        mark
        .byte 0x9f
        .quad 0, 0
.Lgone_list: ; v3 gets another value within the range
        range .Lnext, .Lk_end, 7
        vgpr 3
        mark
        .quad 0, 0
.Lhalf_list:
        range .Lnegated, .Lk_end, 10
        vgpr 5
        .byte 0x31, 0x26 ; lit1, shra
        mark
        .byte 0x9f
        .quad 0, 0
.Lwide_list:
        range k, .Lwide, 9
        vgpr 0
        mark
        .byte 0x93, 4 ; piece
        range .Lwide, .Lk_end, 18
        vgpr 0
        mark
        .byte 0x93, 4
        vgpr 6
        mark
        .byte 0x93, 4
        .quad 0, 0

.section .debug_info
.Lunit: .long .Lunit_end - .Lunit - 4
        .short 4
        .long 0
        .byte 8, 1
        .asciz "clang version 22"
        .quad 0
        .long 0
.Lint:  .byte 2, 5, 4
.Lunsigned:
        .byte 2, 7, 4
.Lshort:
        .byte 2, 5, 2
.Llong: .byte 2, 5, 8
.Lpointer:
        .byte 3
        .long .Lint - .Lunit
.Llist: .byte 4
        .long .Lshort - .Lunit
        .byte 5, 2, 0
.Ltile: .byte 4
        .long .Lint - .Lunit
        .byte 5, 32, 0
.Lpair: .byte 6, 12
        entry 7, x, .Lint
        .byte 0, 0
        entry 7, low, .Lunsigned
        .byte 32, 3
        entry 7, list, .Llist
        .byte 64, 0, 0

        .byte 8
        .asciz "k"
        .quad k, .Lk_end
        .byte 2, 0x90, 65
        entry 10, tile, .Ltile
        entry 13, out, .Lpointer
        entry 11, id, .Lint
        .byte 7
        vgpr 0
        mark
        entry 12, mark, .Lint
        .long .Lmark_list
        entry 12, half, .Lint
        .long .Lhalf_list
        entry 12, wide, .Llong
        .long .Lwide_list
        entry 11, pair, .Lpair
        .byte 5, 0x91, 0 ; fbreg
        mark
        .byte 9
        .asciz "next"
        .quad .Lnext, .Lnext_end
        .byte 1, 15
        entry 14, w, .Lint
        .byte 3, 0x90, 0x80, 12 ; regx
        entry 12, gone, .Lint
        .long .Lgone_list
        .byte 0, 0

        .byte 8
        .asciz "twice"
        .quad twice, .Ltwice_end
        .byte 2, 0x90, 65
        entry 14, v, .Lint
        .byte 5, 0x91, 0
        mark
        .byte 0, 0
.Lunit_end:
