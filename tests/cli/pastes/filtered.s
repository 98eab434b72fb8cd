; case: a demangled template, called by its plain name, with the types of its parameters
; run: gcnsim run k.s --kernel fill --grid 4 --group 2 --buf 0=f32:4 --arg 1=3 --expect 0=f32:4:3
; has: assumed: gfx900, which the code fits; s[4:5] = the arguments, s6 = workgroup id x; the hidden arguments of code object v5 from byte 16
; lacks: defaults
void ns::fill<float, 2>(float*, float):   ; @void ns::fill<float, 2>(float*, float)
        s_load_dword s7, s[4:5], 0x1c
        s_load_dwordx4 s[0:3], s[4:5], 0x0
        s_waitcnt lgkmcnt(0)
        s_and_b32 s7, s7, 0xffff
        s_mul_i32 s6, s6, s7
        v_add_lshl_u32 v0, s6, v0, 2
        v_mov_b32_e32 v1, s2
        global_store_dword v0, v1, s[0:1]
        s_endpgm
other(int*):                              ; @other(int*)
        s_endpgm

; case: a value of another size than the name declares
; run: gcnsim run k.s --buf 0=u32:1 --arg 1=u32:1
; status: 2
; has: argument 1 of f(int*, long) takes 8 bytes, but is given 4
f(int*, long):
        s_load_dwordx4 s[0:3], s[4:5], 0x0
        s_endpgm

; case: several kernels
; run: gcnsim run k.s
; status: 2
; has: there are 2 kernels; choose one with --kernel: a(int*), b(int*)
a(int*):
        s_endpgm
b(int*):
        s_endpgm

; case: a call, a table, a variable that is written, and scraps of the metadata
; run: gcnsim run k.s --lanes 3 --buf 0=u32:3 --expect 0=u32:3:10,14,18
; has: on gfx906
; lacks: which the code fits
(anonymous namespace)::Twice::operator()(int, int) const:
        v_lshlrev_b32_e32 v0, 1, v0
        s_setpc_b64 s[30:31]
look_up(int*):                            ; @look_up(int*)
        s_load_dwordx2 s[8:9], s[4:5], 0x0
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, look_up(int*)::table@rel32@lo+4
        s_addc_u32 s5, s5, look_up(int*)::table@rel32@hi+12
        v_lshlrev_b32_e32 v1, 2, v0
        global_load_dword v0, v1, s[4:5]
        s_waitcnt vmcnt(0) lgkmcnt(0)
        global_store_dword v1, v1, s[4:5]
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, (anonymous namespace)::Twice::operator()(int, int) const@rel32@lo+4
        s_addc_u32 s5, s5, (anonymous namespace)::Twice::operator()(int, int) const@rel32@hi+12
        s_swappc_b64 s[30:31], s[4:5]
        global_store_dword v1, v0, s[8:9]
        s_endpgm
flag:
        .byte   1
look_up(int*)::table:
        .long   5
        .long   7
        .long   9
---
  - .args:
      - .offset:         0
amdhsa.target:   amdgcn-amd-amdhsa--gfx906
  - 1
  - 2

; case: a table whose data was filtered out is asked for, and can be given
; run: gcnsim run k.s; echo "status $?"; gcnsim run k.s --buf @table=u32:1:42 --expect s0=u32:1:42
; has: k.s:4:9: error: k() needs 'table', which the listing does not hold
; has: status 2
k():
        s_getpc_b64 s[0:1]
        s_nop 0
        s_add_u32 s0, s0, table@rel32@lo+8
        s_addc_u32 s1, s1, table@rel32@hi+16
        s_load_dword s0, s[0:1], 0x0
        s_endpgm
table:
__hip_cuid_0:

; case: a private variable that is lost does not matter to another kernel, nor do HIP's empty ones
; run: gcnsim run k.s --kernel b && gcnsim run k.s --kernel a
; status: 2
; has: b() on gfx900
; has: a() needs '.L.str'
a():
        s_add_u32 s4, s4, .L.str@rel32@lo+4
        s_endpgm
b():
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, blockIdx@rel32@lo+4
        s_endpgm

; case: a function that calls the next one
; run: gcnsim run k.s --kernel outer --lanes 2 --set v0=lane --expect v0=u32:2:4,6
; has: a function, which returns to s[30:31]
outer:                                    ; @outer
        v_writelane_b32 v40, s30, 0
        v_writelane_b32 v40, s31, 1
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, inner@rel32@lo+4
        s_addc_u32 s5, s5, inner@rel32@hi+12
        s_swappc_b64 s[30:31], s[4:5]
        v_lshlrev_b32_e32 v0, 1, v0
        v_readlane_b32 s5, v40, 1
        v_readlane_b32 s4, v40, 0
        s_setpc_b64 s[4:5]
inner:                                    ; @inner
        v_add_u32_e32 v0, 2, v0
        s_setpc_b64 s[30:31]

; case: a function has a stack, and its unset inputs are named
; run: gcnsim run k.s --lanes 2 --set v0=lane --expect v0=u32:2:0,1
; has: 0 in s12, v1
f:
        buffer_store_dword v0, off, s[0:3], s32 offset:4
        v_add_u32_e32 v1, s12, v1
        buffer_load_dword v0, off, s[0:3], s32 offset:4
        s_waitcnt vmcnt(0)
        v_add_u32_e32 v0, v0, v1
        s_setpc_b64 s[30:31]

; case: demangled names in directives, with the metadata's keys filtered out as labels
; run: gcnsim run k.s --kernel put --lanes 1 --buf out=u32:1 --expect out=u32:1:9
; lacks: assumed
        .amdgcn_target "amdgcn-amd-amdhsa--gfx900"
        .section .text.void put<9>(int*),"axG",@progbits,void put<9>(int*),comdat
        .globl void put<9>(int*)
        .type void put<9>(int*),@function
void put<9>(int*):
        s_load_dwordx2 s[0:1], s[0:1], 0x0
        v_mov_b32_e32 v1, 9
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm
.Lfunc_end0:
        .size void put<9>(int*), .Lfunc_end0-void put<9>(int*)
        .set void put<9>(int*).num_vgpr, 2
        .rodata
        .amdhsa_kernel void put<9>(int*)
                .amdhsa_user_sgpr_kernarg_segment_ptr 1
                .amdhsa_next_free_vgpr void put<9>(int*).num_vgpr
                .amdhsa_next_free_sgpr 3
        .end_amdhsa_kernel
        .amdgpu_metadata
---
  - .args:
      - .name: out
        .offset: 0
        .size: 8
        .value_kind: global_buffer
    .name: void put<9>(int*)
    .symbol: void put<9>(int*).kd
amdhsa.target: amdgcn-amd-amdhsa--gfx900
  - 1
  - 2
...
        .end_amdgpu_metadata

; case: a function that is not called with arguments shows the registers that it wrote
; run: gcnsim run k.s --lanes 3 --set v0=lane
; has: v0      [0..2] 0, 1, 4
square:                                   ; @square
        v_mul_lo_u32 v0, v0, v0
        s_setpc_b64 s[30:31]

; case: the data of -g is left out
; run: gcnsim run k.s
; has: k on gfx900
k:                                        ; @k
        s_endpgm
.Lcu_begin0:
        .long   .Lline_table_start0
