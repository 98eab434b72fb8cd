; case: what every wave did before its signal is there after the wait, round after round
; run: gcnsim run k.s --mcpu gfx1200 --lanes 1024 --expect v2=u32:32:1024 --expect v3=u32:32:2048
; has: 32 waves
v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 1
.irp result, v2, v3
ds_add_u32 v0, v1
s_barrier_signal -1
s_barrier_wait -1
ds_load_b32 \result, v0
s_barrier_signal -1
s_barrier_wait -1
.endr

; case: a wave goes on after its signal, so another may pass while it has not yet waited
; run: gcnsim run k.s --mcpu gfx1200 --max-steps 2000 --expect s6=u32:1:1
; has: 2 waves
v_readfirstlane_b32 s4, v0
v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 1
s_barrier_signal -1
s_cmp_eq_u32 s4, 0
s_cbranch_scc1 spin
s_barrier_wait -1
ds_store_b32 v0, v1
s_endpgm
spin: ds_load_b32 v2, v0
v_readfirstlane_b32 s6, v2
s_cmp_eq_u32 s6, 0
s_cbranch_scc1 spin
s_barrier_wait -1

; case: a wave that ends has arrived
; run: gcnsim run k.s --mcpu gfx1200 --lanes 96 --expect s5=u32:1:1
; has: 3 waves
v_readfirstlane_b32 s4, v0
s_cmp_eq_u32 s4, 64
s_cbranch_scc1 done
s_barrier_signal_isfirst -1
s_cselect_b32 s5, 1, 2
s_barrier_wait -1
done: s_endpgm

; case: a wait without a signal never ends
; run: gcnsim run k.s --mcpu gfx1200
; status: 3
; has: k.s:5:7: error: the wave waits at a barrier that it has not signalled
; has: wave 0
v_readfirstlane_b32 s4, v0
s_cmp_eq_u32 s4, 0
s_cbranch_scc1 wait
s_barrier_signal -1
wait: s_barrier_wait -1
s_endpgm

; case: but a workgroup of one wave has no barrier
; run: gcnsim run k.s --mcpu gfx1200 --lanes 32
; has: 1 wave, 1 instruction
s_barrier_wait -1

; case: the debugger goes back across one
; run: printf '%s\n' 'break 3' continue continue 'info waves' reverse-continue reverse-continue delete continue 'p v1' | gcnsim debug k.s --mcpu gfx1200 --lanes 96
; has: Breakpoint 1, wave 0 in main
; has: main ended after 9 instructions
; lacks: error
s_barrier_signal -1
s_barrier_wait -1
v_mov_b32 v1, v0
