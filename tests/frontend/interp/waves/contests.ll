; Each case is a body as probe.h describes, run by one wave. The first dword of %out may then hold
; what is `allowed`, and not what is `refused`.

; case: any lane's store may be last
  store i32 %id, ptr addrspace(1) %out
; allowed: 0
; allowed: 63
; refused: 64

; case: either arm may run last
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %b
a:
  store volatile i32 1, ptr addrspace(1) %out
  br label %e
b:
  store volatile i32 2, ptr addrspace(1) %out
  br label %e
e:
; allowed: 1
; allowed: 2
; refused: 3

; case: a lane's own stores stay in order
  store i32 1, ptr addrspace(1) %out
  store i32 5, ptr addrspace(1) %out
; allowed: 5
; refused: 1

; case: all lanes load before any stores
  %v = load i32, ptr addrspace(1) %out
  %w = add i32 %v, 1
  store i32 %w, ptr addrspace(1) %out
; allowed: 1
; refused: 64

; case: any lane's exchange may be last
  atomicrmw xchg ptr addrspace(1) %out, i32 %id monotonic
; allowed: 3
; allowed: 60
; refused: 64

; case: increments commute
  atomicrmw uinc_wrap ptr addrspace(1) %out, i32 100 monotonic
; allowed: 64
; refused: 63

; case: a lane's atomic may come at any place in the order
  %p = getelementptr i32, ptr addrspace(1) %out, i32 100
  %r = atomicrmw add ptr addrspace(1) %p, i32 2 monotonic
  store i32 %r, ptr addrspace(1) %mine
; allowed: 0
; allowed: 126
; refused: 1
