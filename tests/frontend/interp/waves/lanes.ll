; Each case is a body as probe.h describes. `values` are those of %r in work-items 0, 1, 17 and 63;
; * is one that is dropped from the comparison.

; case: only the lanes that take a branch are active
; items: 64
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %b
a:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %n = call i64 @llvm.ctpop.i64(i64 %m)
  %t = trunc i64 %n to i32
  br label %b
b:
  %r = phi i32 [%t, %a], [0, %entry]
; values: 0 32 32 32

; case: they meet again
; items: 64
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %b
a:
  br label %b
b:
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %n = call i64 @llvm.ctpop.i64(i64 %m)
  %r = trunc i64 %n to i32
; values: 64 64 64 64

; case: EXEC in a branch
; items: 64
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %b
a:
  %t = call i32 @llvm.read_register.i32(metadata !{!"exec_lo"})
  br label %b
b:
  %r = phi i32 [%t, %a], [0, %entry]
; values: 0 0xaaaaaaaa 0xaaaaaaaa 0xaaaaaaaa

; case: EXEC of a partial wave
; items: 35
  %r = call i32 @llvm.read_register.i32(metadata !{!"exec_hi"})
; values: 7 7 7 0

; case: M0 is unknown
; items: 18
  %r = call i32 @llvm.read_register.i32(metadata !{!"m0"})
; values: * * * 0

; case: a lane keeps the value that it left the loop with
; items: 64
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %n = call i64 @llvm.ctpop.i64(i64 %m)
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %id
  br i1 %c, label %l, label %x
x:
  %r = trunc i64 %n to i32
; values: 64 63 47 1

; case: phis are written together
; items: 64
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %r = phi i32 [1, %entry], [%s, %l]
  %s = phi i32 [2, %entry], [%r, %l]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %id
  br i1 %c, label %l, label %x
x:
; values: 1 2 2 2

; case: a cycle with two entries
; items: 64
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %b
a:
  %x = phi i32 [0, %entry], [%z, %b]
  %x1 = add i32 %x, 1
  br label %b
b:
  %y = phi i32 [0, %entry], [%x1, %a]
  %z = add i32 %y, 10
  %c = icmp ult i32 %z, %id
  br i1 %c, label %a, label %e
e:
  %r = add i32 %z, 0
; values: 10 11 22 66

; case: a divergent callee
; items: 64
define i32 @f() {
  ret i32 9
}
define i32 @g() {
  ret i32 7
}
---
  %odd = trunc i32 %id to i1
  %f = select i1 %odd, ptr @f, ptr @g
  %r = call i32 %f()
; values: 7 9 9 9

; case: the sum over a wave
; items: 64
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %id, i32 0)
; values: 2016 2016 2016 2016

; case: a difference over a partial wave
; items: 18
  %r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 1, i32 0)
; values: 0xffffffee 0xffffffee 0xffffffee 0

; case: DPP row_shr
; items: 64
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 99, i32 %id, i32 273, i32 15, i32 15, i1 false)
; values: 99 0 16 62

; case: DPP row_bcast under a row mask
; items: 64
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 99, i32 %id, i32 322, i32 10, i32 15, i1 false)
; values: 99 99 15 47

; case: swizzle
; items: 64
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %id, i32 1055)
; values: 1 0 16 62

; case: bpermute
; items: 64
  %a = mul i32 %id, 8
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %a, i32 %id)
; values: 0 2 34 62

; case: readlane of an inactive lane
; items: 18
  %r = call i32 @llvm.amdgcn.readlane.i32(i32 %id, i32 40)
; values: * * * 0

; case: set.inactive under strict.wwm
; items: 18
  %s = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 5)
  %t = add i32 %s, 1
  %l = call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 40)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %l)
; values: 6 6 6 0

; case: waves exchange values across a barrier
; items: 128
@s = addrspace(3) global [128 x i32] poison
---
  %p = getelementptr i32, ptr addrspace(3) @s, i32 %id
  %other = xor i32 %id, 65
  %q = getelementptr i32, ptr addrspace(3) @s, i32 %other
  store i32 %id, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier()
  %r = load i32, ptr addrspace(3) %q
; values: 65 64 80 126

; case: without the barrier they race
; items: 128
@s = addrspace(3) global [128 x i32] poison
---
  %p = getelementptr i32, ptr addrspace(3) @s, i32 %id
  %other = xor i32 %id, 65
  %q = getelementptr i32, ptr addrspace(3) @s, i32 %other
  store i32 1, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier()
  store i32 %id, ptr addrspace(3) %p
  %r = load i32, ptr addrspace(3) %q
; values: * * * *

; case: the order of atomics is open
; items: 64
@s = addrspace(3) global [128 x i32] poison
---
  store i32 0, ptr addrspace(3) @s
  %r = atomicrmw add ptr addrspace(3) @s, i32 %id monotonic
; values: * * * *

; case: their total is not
; items: 128
@s = addrspace(3) global [128 x i32] poison
---
  store i32 0, ptr addrspace(3) @s
  call void @llvm.amdgcn.s.barrier()
  atomicrmw add ptr addrspace(3) @s, i32 %id monotonic
  call void @llvm.amdgcn.s.barrier()
  %r = load i32, ptr addrspace(3) @s
; values: 8128 8128 8128 8128
