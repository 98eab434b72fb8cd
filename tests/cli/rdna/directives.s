; case: gfx10 counts a wave32's VGPRs in eights, and no SGPRs
; run: gcnsim as k.s --mcpu gfx1030 -o k.o && gcnsim dis k.o && od -An -tx4 -w4 -v k.o | tr -d '\n'
; has: 00000000 e0ac0002 00000080 00000400
; has: .amdhsa_next_free_vgpr 24
; has: .amdhsa_wavefront_size32 1
; lacks: memory_ordered
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 17
.amdhsa_next_free_sgpr 100
.end_amdhsa_kernel

; case: gfx12 has fields of its own, in the bits of older ones
; run: gcnsim as k.s --mcpu gfx1200 -o k.o && gcnsim dis k.o && od -An -tx4 -w4 -v k.o | tr -d '\n'
; has: .amdhsa_inst_pref_size 200
; has: .amdhsa_round_robin_scheduling 1
; has: 00000c80 c02c0004 00000080 00000000
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 17
.amdhsa_next_free_sgpr 1
.amdhsa_wavefront_size32 0
.amdhsa_workgroup_processor_mode 0
.amdhsa_inst_pref_size 200
.amdhsa_round_robin_scheduling 1
.end_amdhsa_kernel

; case: a field that a chip lacks is named
; run: for chip in gfx900 gfx1200; do gcnsim as k.s --mcpu $chip -o k.o; done
; status: 2
; has: .amdhsa_shared_vgpr_count needs gfx10.1 or later
; has: gfx1200 no longer has .amdhsa_ieee_mode
; has: gfx1200 has no .amdhsa_shared_vgpr_count
k: .amdhsa_kernel k
.amdhsa_ieee_mode 0
.amdhsa_shared_vgpr_count 1
.end_amdhsa_kernel

; case: only a wave64 shares VGPRs, and only within 256
; run: for size in 32 64; do gcnsim as k.s --mcpu gfx1100 --wave $size -o k.o; done
; status: 2
; has: only waves of 64 lanes can share VGPRs
; has: with these, the kernel has more than 256 VGPRs
k: .amdhsa_kernel k
.amdhsa_next_free_vgpr 250
.amdhsa_next_free_sgpr 1
.amdhsa_shared_vgpr_count 1
.end_amdhsa_kernel

; case: on gfx10.1 a branch of 0x3f dwords is padded, and so is one that this brings to 0x3f
; run: for chip in gfx1010 gfx1030; do gcnsim run k.s --mcpu $chip | grep -o 's[45] .*' | xargs echo $chip; done
; has: gfx1010 s4 0x00000104 260 s5 0x00000104 260
; has: gfx1030 s4 0x000000fc 252 s5 0x00000100 256
outer: s_cbranch_scc1 first
inner: s_cbranch_scc1 second
.fill 61, 4, 0xbf800000
first: s_nop 0
s_nop 0
second: s_mov_b32 s4, first - outer
s_mov_b32 s5, second - inner
