; case: a register has 32 lanes to expect, to set and to trace
; run: gcnsim run k.s --mcpu gfx1030 --lanes 20 --set v1=u32:32:iota --expect v2=u32:20:iota --trace --json && gcnsim run k.s --mcpu gfx1030 --set v1=u32:64:iota
; status: 2
; has: exec=000fffff  v2 = [0..19] 0, 1 .. 19 [20..31] 0 (inactive)
; has: "wave_size": 32
; has: v1 holds at most 32 values in a wave32
v_mov_b32 v2, v1

; case: timing is refused
; run: gcnsim run k.s --mcpu gfx1100 --timing; gcnsim run k.s --mcpu gfx1030 --device vega64; gcnsim exec --mcpu gfx1200 --timing -- true
; status: 2
; has: timing is not supported on gfx1100
; has: timing is not supported on gfx1030
; has: timing is not supported on gfx1200
s_endpgm

; case: the debugger's masks have 32 bits
; run: printf '%s\n' step 'p s4[2]' 'p s4[3]' 'info registers' 'info waves' 'lane 32' 'p v0[32]' | gcnsim debug k.s --mcpu gfx1030 --lanes 40
; status: 2
; has: s4 = 0x7
; has: s4[2] = 1
; has: s4[3] = 0
; has: exec_lo = 0xffffffff
; has: 0x000000ff
; has: the lanes run from 0 to 31
; has: there is no lane 32; they run from 0 to 31
v_cmp_gt_u32 s4, 3, v0
s_endpgm

; case: it shows and sets halves of registers, and both results of a dual instruction
; run: printf '%s\n' step 'set v1.l = 7' 'p/x v1[0]' step step 'p v1.h[3]' | gcnsim debug k.s --mcpu gfx1100 --lanes 32
; has: v1.h = [0..31] 3
; has: v1[0] = 0x42000007
; has: v2 = [0..31] 0, 1 .. 31
; has: v3 = (f32) [0..31] 2
; has: v1.h[3] = 16896
v_add_f16 v1.h, 1.0, 2.0
v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, 2.0
s_nop 0
s_endpgm

; case: a mismatch that gfx11's sums explain says what would pass, and a large one does not
; run: for sum in 2 3; do gcnsim run k.s --mcpu gfx1100 --expect v3=f32:32:$sum | grep -c note; done | xargs echo counts; gcnsim run k.s --mcpu gfx1100 --expect v3=f32:32:2; gcnsim run k.s --mcpu gfx1100 --expect v3=f32:32:2 --tolerance v3=abs:3e-07
; has: note: the kernel has v_dot2_f32_f16, with which this chip does not sum even small integers
; has: --tolerance v3=abs:3e-07
; has: counts 1 0
v_mov_b32 v1, 0x3c004000
v_mov_b32 v2, 0xc5004200
v_dot2_f32_f16 v3, v1, v2, 1.0

; case: a wave32's exec_hi is a register like any other
; run: gcnsim run k.s --mcpu gfx1030 --wave 32
; has: exec_hi 0x00000005
; lacks: <register
s_mov_b32 exec_hi, 5
