; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: lds_direct reads unwritten LDS
+ds_write_b32 v1, v0
s_waitcnt vmcnt(0) lgkmcnt(0)
s_mov_b32 m0, 0x20000
s_nop 0
v_mov_b32 v4, lds_direct
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (LDS)

; case: through an integer sum
+v_mov_b32 v4, 0
v_add_u32 v5, v4, v0
global_store_dword v[2:3], v5, off
; kind: uninit
; has: unwritten v4 is first read here

; case: through a float product
+v_mov_b32 v4, 0
v_mul_f32 v5, 2.0, v4
global_store_dword v[2:3], v5, off
; kind: uninit
; has: (v4)

; case: the first unwritten source is named
v_add_u32 v5, v4, v6
+v_mov_b32 v5, 0
global_store_dword v[2:3], v5, off
; kind: uninit
; has: (v4)

; case: lanes that were off
s_mov_b32 exec_hi, 0
+s_mov_b64 exec, -1
v_mov_b32 v4, 0
s_mov_b64 exec, -1
global_store_dword v[2:3], v4, off
; kind: uninit
; has: lane 32

; case: an address
+s_mov_b32 s20, 0
s_load_dword s21, s[4:5], s20
; kind: uninit
; has: this address

; case: a scalar branch
+s_mov_b32 s20, 0
s_cmp_eq_u32 s20, 7
s_cbranch_scc1 end
s_nop 0
end: s_endpgm
; kind: uninit
; has: this branch

; case: a branch on lanes
+v_mov_b32 v4, 0
v_cmp_eq_u32 vcc, 7, v4
s_and_saveexec_b64 s[20:21], vcc
s_cbranch_execz end
end: s_endpgm
; kind: uninit
; has: this branch

; case: a load of unwritten LDS
+ds_write_b32 v1, v0
ds_read_b32 v4, v1
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (LDS)

; case: through LDS
+v_mov_b32 v5, 0
ds_write_b32 v1, v5
ds_read_b32 v4, v1
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (v5)

; case: half a word of scratch
buffer_store_short v0, off, s[12:15], 0
+buffer_store_short v0, off, s[12:15], 0 offset:2
buffer_load_dword v4, off, s[12:15], 0
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (scratch)

; case: through an atomic
+ds_write_b32 v1, v0
ds_add_u32 v1, v0
ds_read_b32 v4, v1
s_waitcnt vmcnt(0) lgkmcnt(0)
global_store_dword v[2:3], v4, off
; kind: uninit
; has: (LDS)

; case: compilers merge lanes into an undefined mask
v_cmp_eq_u32 vcc, 0, v0
s_andn2_b64 s[20:21], s[20:21], exec
s_or_b64 s[20:21], s[20:21], vcc
s_and_saveexec_b64 s[22:23], s[20:21]

; case: compilers leave the high half of an addend undefined
v_mov_b32 v4, v0
v_mad_u64_u32 v[4:5], vcc, v0, v0, v[4:5]
global_store_dword v[2:3], v4, off

; case: half of a register is loaded and used
global_load_short_d16 v4, v[2:3], off
s_waitcnt vmcnt(0) lgkmcnt(0)
v_and_b32 v5, 0xffff, v4
global_store_dword v[2:3], v5, off
global_store_short v[2:3], v4, off

; case: one lane of a register is spilled and restored
v_writelane_b32 v4, s2, 3
buffer_store_dword v4, off, s[12:15], 0
buffer_load_dword v5, off, s[12:15], 0
s_waitcnt vmcnt(0) lgkmcnt(0)
v_readlane_b32 s20, v5, 3
v_mov_b32 v6, s20
global_store_dword v[2:3], v6, off

; case: a select never takes the undefined side
s_mov_b64 vcc, -1
v_cndmask_b32 v5, v4, v0, vcc
global_store_dword v[2:3], v5, off

; case: a transposing read brings lane 0 what lane 4 found unwritten
; mcpu: gfx950
v_lshlrev_b32 v4, 3, v0
s_mov_b64 exec, 0x1101
+s_mov_b64 exec, 0x1111
ds_write_b32 v4, v0
s_mov_b64 exec, -1
ds_read_b64_tr_b16 v[6:7], v4
s_waitcnt lgkmcnt(0)
s_mov_b64 exec, 1
global_store_dwordx2 v[2:3], v[6:7], off
; kind: uninit
; has: (LDS)
