; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: a load's result is read
global_load_dword v4, v[2:3], off
global_load_dword v5, v[2:3], off
+s_waitcnt vmcnt(1)
v_mov_b32 v6, v4
; kind: waitcnt
; has: needs `s_waitcnt vmcnt(1)` before line 4

; case: a load's register is overwritten
global_load_dword v4, v[2:3], off
global_store_dword v[2:3], v0, off
+s_waitcnt vmcnt(1)
v_mov_b32 v4, 0
; kind: waitcnt
; has: v4 is overwritten

; case: scalar loads return in any order
s_load_dword s20, s[4:5], 0
s_load_dword s21, s[4:5], 4
s_waitcnt lgkmcnt(1)
+s_waitcnt lgkmcnt(0)
s_mov_b32 s22, s20
; kind: waitcnt
; has: lgkmcnt(0)

; case: a scalar load puts LDS loads out of order
ds_read_b32 v4, v1
s_load_dword s21, s[4:5], 4
s_waitcnt lgkmcnt(1)
+s_waitcnt lgkmcnt(0)
v_mov_b32 v5, v4
; kind: waitcnt
; has: lgkmcnt(0)

; case: an LDS load and a global load write one register
ds_read_b32 v4, v1
+s_waitcnt lgkmcnt(0)
global_load_dword v4, v[2:3], off
; kind: waitcnt
; has: v4 is overwritten

; case: loads of one queue may share a register
global_load_dword v4, v[2:3], off
global_load_dword v4, v[2:3], off
ds_read_b32 v5, v1
ds_read_b32 v5, v1

; case: flat loads of global memory return in order
; mcpu: gfx803
flat_load_dword v4, v[2:3]
flat_load_dword v5, v[2:3]
s_waitcnt vmcnt(1)
v_mov_b32 v6, v4

; case: a flat load that reaches LDS needs both counters
; mcpu: gfx803
v_mov_b32 v2, 0x10000
flat_load_dword v4, v[1:2]
s_waitcnt vmcnt(0)
+s_waitcnt lgkmcnt(0)
v_mov_b32 v6, v4
; kind: waitcnt
; has: lgkmcnt(0)

; case: the counter's limit
; mcpu: gfx803
flat_load_dword v4, v[2:3]
.rept 14
flat_load_dword v5, v[2:3]
.endr
s_waitcnt vmcnt(15)
+flat_load_dword v5, v[2:3]
v_mov_b32 v6, v4
; kind: waitcnt
; has: vmcnt(14)

; case: on gfx6 a store's data is in use until expcnt falls
; mcpu: gfx600
buffer_store_dword v0, v1, s[8:11], 0 offen
+s_waitcnt expcnt(0)
v_mov_b32 v0, 0
; kind: waitcnt
; has: expcnt(0)

; case: from gfx7 it is not
; mcpu: gfx700
buffer_store_dword v0, v1, s[8:11], 0 offen
v_mov_b32 v0, 0

; case: other lanes of a loading register are free
s_mov_b64 exec, 1
global_load_dword v4, v[2:3], off
s_mov_b64 exec, 2
v_mov_b32 v4, 0

; case: a relative move reads the register that M0 picks
; mcpu: gfx803
flat_load_dword v9, v[2:3]
s_mov_b32 m0, 5
+s_waitcnt vmcnt(0)
v_movrels_b32 v6, v4
; kind: waitcnt
; has: v9 is read

; case: a load to LDS is read
; mcpu: gfx803
s_mov_b32 m0, 0x10000
buffer_load_dword v1, s[8:11], 0 offen lds
buffer_load_dword v1, s[8:11], 0 offen lds
+s_waitcnt vmcnt(0)
ds_read_b32 v4, v1 offset:128
; kind: waitcnt
; has: `s_waitcnt vmcnt(0)` before line 5

; case: other LDS is free while it loads
; mcpu: gfx803
s_mov_b32 m0, 0x10000
buffer_load_dword v1, s[8:11], 0 offen lds
ds_read_b32 v4, v1 offset:256

; case: a load to LDS crosses a barrier
; items: 128
; group: 128
v_readfirstlane_b32 s20, v0
s_lshl_b32 m0, s20, 2
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 256, v4
buffer_load_dword v1, s[8:11], 0 offen lds
+s_waitcnt vmcnt(0)
s_barrier
ds_read_b32 v6, v5
; kind: waitcnt
; has: `s_waitcnt vmcnt(0)` before line 7

; case: atomics on both sides of a barrier
; items: 128
; group: 128
ds_add_u32 v1, v0
s_barrier
ds_add_u32 v1, v0

; case: an atomic follows another wave's unfinished store
; items: 128
; group: 128
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 256, v4
ds_write_b32 v4, v0
+s_waitcnt lgkmcnt(0)
s_barrier
ds_add_u32 v5, v0
; kind: waitcnt
; has: warning: LDS address 256 is used before wave 1's store

; case: a load follows another wave's unfinished store
; items: 128
; group: 128
v_lshlrev_b32 v4, 2, v0
v_xor_b32 v5, 256, v4
ds_write_b32 v4, v0
+s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v6, v5
; kind: waitcnt
; has: `s_waitcnt lgkmcnt(0)` before line 5

; case: a load's AGPR is stored
; mcpu: gfx90a
global_load_dword a4, v[2:3], off
+s_waitcnt vmcnt(0)
ds_write_b32 v1, a4
; kind: waitcnt
; has: a4 is read

; case: the far end of a wide load to the LDS is read
; mcpu: gfx950
s_mov_b32 m0, 0x20000
v_mov_b32 v4, 0x203fc
global_load_lds_dwordx4 v[2:3], off
+s_waitcnt vmcnt(0)
ds_read_b32 v4, v4
; kind: waitcnt
; has: LDS address 132092 is used
