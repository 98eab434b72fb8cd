; case: a bare listing has 32 lanes, and --lanes counts work-items
; run: gcnsim run k.s --mcpu gfx1030 --lanes 80
; has: on gfx1030 (wave32): 80 work-items, 3 waves
; has: [0..31] 0, 1 .. 31
v_mov_b32 v1, v0

; case: --wave chooses
; run: gcnsim run k.s --mcpu gfx1100 --lanes 80 --wave 64
; has: (wave64): 80 work-items, 2 waves
; has: [0..63] 0, 1 .. 63
v_mov_b32 v1, v0

; case: a mask in two registers shows a wave64
; run: gcnsim run k.s --mcpu gfx1030 --expect 's[4:5]=u64:1:0xffffffffff'
; has: (wave64)
v_cmp_gt_u32 s[4:5], 40, v0

; case: so does a use of all of EXEC, in a code object too
; run: gcnsim as k.s --mcpu gfx1200 -o k.o && gcnsim run k.o
; has: (wave64)
s_mov_b64 s[4:5], exec

; case: a code object that shows nothing takes --wave
; run: gcnsim as k.s --mcpu gfx1030 --wave 64 -o k.o && gcnsim dis k.o --wave 64 && gcnsim run k.o --wave 64
; has: v_cmp_gt_u32_e32 vcc, 40, v0
; has: (wave64)
v_cmp_gt_u32 vcc, 40, v0

; case: a listing cannot have both sizes
; run: gcnsim run k.s --mcpu gfx1030
; status: 2
; has: k.s:2:1: error: this is for waves of 64 lanes, but an earlier instruction is for 32
; has: k.s:1:1: note:
v_cmp_gt_u32 vcc_lo, 40, v0
v_cmp_gt_u32 vcc, 40, v0

; case: nor differ from --wave
; run: gcnsim run k.s --mcpu gfx1100 --wave 64
; status: 2
; has: this is for waves of 32 lanes, and needs --wave 32
v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 1

; case: the assembler guesses nothing of bare lines
; run: gcnsim as k.s --mcpu gfx1030 --show-encoding
; status: 2
; has: needs --wave 64
v_cmp_gt_u32 vcc, 40, v0

; case: earlier chips have one size
; run: gcnsim run k.s --wave 64 && gcnsim run k.s --wave 32
; status: 2
; has: on gfx900: 64 work-items
; has: gfx900 has no waves of 32 lanes
s_endpgm

; case: there are only two sizes
; run: gcnsim run k.s --mcpu gfx1030 --wave 16
; status: 2
; has: --wave takes 32 or 64, not '16'
s_endpgm

; case: one file holds kernels of both sizes, through as and dis
; run: gcnsim as k.s -o k.o && gcnsim dis k.o | tee d.s && gcnsim run k.o --kernel narrow --expect s4=u32:1:0xffffffff && gcnsim run d.s --kernel wide --expect s5=u32:1:0xff && gcnsim run k.s --kernel wide --wave 32
; status: 2
; has: v_cmp_gt_u32_e64 s4, 40, v0
; has: v_cmp_gt_u32_e64 s[4:5], 40, v0
; has: narrow on gfx1030 (wave32): 64 work-items, 2 waves
; has: wide on gfx1030 (wave64): 64 work-items, 1 wave
; has: --wave is 32, but wide is made for waves of 64 lanes
.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
.macro kernel name, narrow, mask
.text
.p2align 8
\name:
v_cmp_gt_u32 \mask, 40, v0
s_endpgm
.rodata
.amdhsa_kernel \name
.amdhsa_next_free_vgpr 1
.amdhsa_next_free_sgpr 6
.amdhsa_wavefront_size32 \narrow
.end_amdhsa_kernel
.endm
kernel narrow, 1, s4
kernel wide, 0, s[4:5]

; case: code must agree with the descriptor that follows it
; run: gcnsim run k.s --mcpu gfx1030
; status: 2
; has: k.s:1:4: error: this is for waves of 64 lanes, but the kernel's descriptor says 32
k: v_cmp_gt_u32 vcc, 40, v0
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 1
.amdhsa_next_free_sgpr 6
.amdhsa_wavefront_size32 1
.end_amdhsa_kernel

; case: a descriptor that does not say follows its code
; run: gcnsim run k.s --mcpu gfx1030
; has: (wave64)
k: v_cmp_gt_u32 vcc, 40, v0
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 1
.amdhsa_next_free_sgpr 6
.end_amdhsa_kernel

; case: PAL 3 gives the size, and the registers field by field
; run: gcnsim run k.s --mcpu gfx1100 --grid 64 --expect s3=u32:1:0x40000000
; has: (wave64)
.type k,@function
k: s_getreg_b32 s3, hwreg(HW_REG_MODE, 4, 4)
s_lshl_b32 s3, s3, 28
s_endpgm
.amdgpu_pal_metadata
amdpal.version: [3, 0]
amdpal.pipelines:
  - .compute_registers: {.tgid_x_en: true}
    .hardware_stages:
      .cs: {.entry_point_symbol: k, .float_mode: 0x40, .user_sgprs: 2, .wavefront_size: 64}
.end_amdgpu_pal_metadata

; case: IR takes --wave in every command
; run: mv k.s k.ll; for c in run interp; do gcnsim $c k.ll --mcpu gfx1100 --wave 64 --buf 0=u32:1 --expect 0=u32:1:64 && gcnsim $c k.ll --mcpu gfx1100 --buf 0=u32:1 --expect 0=u32:1:32 || exit; done; gcnsim compile k.ll --mcpu gfx1100 --wave 64
; has: k interpreted (wave64)
; has: .amdhsa_wavefront_size32 0
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  store i32 %size, ptr addrspace(1) %out
  ret void
}
