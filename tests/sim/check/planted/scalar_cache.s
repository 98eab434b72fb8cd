; Each case is clean as it stands, and gives one finding without its lines that begin with '+'.
; The registers start as tests/sim/sample.h says.

; case: a scalar load after a vector store
global_store_dword v[2:3], v0, off
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_dcache_inv
s_load_dword s20, s[4:5], 4
; kind: scalar-cache
; has: scalar load at data+0x4 may miss a vector store

; case: a scalar load after an atomic
; mcpu: gfx600
buffer_atomic_add v0, v1, s[8:11], 0 offen
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_dcache_inv
s_buffer_load_dword s20, s[8:11], 1
; kind: scalar-cache
; has: s_dcache_inv

; case: an invalidation before the store does not count
s_dcache_inv
global_store_dword v[2:3], v0, off
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_dcache_inv
s_load_dword s20, s[4:5], 4
; kind: scalar-cache
; has: the store is here

; case: glc, and other words
global_store_dword v[2:3], v0, off
s_waitcnt vmcnt(0) lgkmcnt(0)
s_load_dword s20, s[4:5], 4 glc
s_load_dword s21, s[4:5], 256

; case: a scalar store is never written back
s_store_dword s2, s[4:5], 4
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_dcache_wb
; kind: scalar-cache
; has: may never reach memory

; case: a vector load after a scalar store
s_store_dword s2, s[4:5], 4
s_waitcnt vmcnt(0) lgkmcnt(0)
+s_dcache_wb
s_waitcnt vmcnt(0) lgkmcnt(0)
global_load_dword v4, v[2:3], off
s_dcache_wb
; kind: scalar-cache
; has: may miss a scalar store

; case: a scalar load sees a scalar store
s_store_dword s2, s[4:5], 4
s_waitcnt vmcnt(0) lgkmcnt(0)
s_load_dword s20, s[4:5], 4
s_dcache_wb
