; Each case is the body of i32 @f(i32 %x, i32 %y, i32 inreg %u, ptr addrspace(1) %p), from its
; block %entry on. In what is expected of the result, " | " stands between two instructions.

; case: the minimum of a constant
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 123, i32 0)
  ret i32 %r
; has: ret i32 123
; lacks: call

; case: the sum of poison
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 poison, i32 0)
  ret i32 %r
; has: ret i32 poison
; lacks: call

; case: the sum of a constant depends on the lanes
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 123, i32 0)
  ret i32 %r
; has: ret i32 %r
; lacks: ret i32 123

; case: so does its xor
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 123, i32 0)
  ret i32 %r
; has: ret i32 %r
; lacks: ret i32 123

; case: a field of width 0
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 %y, i32 32)
  ret i32 %r
; has: ret i32 0
; lacks: call

; case: a field of a constant
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 4660, i32 36, i32 8)
  ret i32 %r
; has: ret i32 35
; lacks: call

; case: a field that reaches the top
; pass: instsimplify
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 24, i32 16)
  ret i32 %r
; has: lshr i32 %x, 24
; lacks: call

; case: a field of a shift
; pass: instsimplify
  %s = lshr i32 %x, 3
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %s, i32 2, i32 8)
  ret i32 %r
; has: (i32 %x, i32 5, i32 8)
; lacks: lshr

; case: a mask of a field
; pass: instsimplify
  %e = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 2, i32 8)
  %r = and i32 %e, 15
  ret i32 %r
; has: (i32 %x, i32 2, i32 4)
; lacks: and

; case: a denormal is not folded
; pass: instsimplify
  %d = fmul float 0x36A0000000000000, 2.0
  %r = bitcast float %d to i32
  ret i32 %r
; has: fmul
; lacks: ret i32 2

; case: constants are gathered, and a product becomes a shift
; pass: instcombine
  %a = sub i32 %x, 2
  %b = add i32 5, %a
  %r = mul i32 %b, 8
  ret i32 %r
; has: add i32 %x, 3
; lacks: mul

; case: a uniform narrow product is widened
; pass: amdgpu-codegenprepare
  %n = trunc i32 %u to i3
  %m = mul i3 %n, %n
  %r = zext i3 %m to i32
  ret i32 %r
; has: mul nuw i32
; lacks: mul i3

; case: a divergent one is not
; pass: amdgpu-codegenprepare
  %n = trunc i32 %x to i16
  %m = mul i16 %n, %n
  %r = zext i16 %m to i32
  ret i32 %r
; has: mul i16
; lacks: mul nuw

; case: a signed compare is sign-extended
; pass: amdgpu-codegenprepare
  %n = trunc i32 %u to i8
  %c = icmp slt i8 %n, -3
  %m = select i1 %c, i8 %n, i8 -1
  %r = zext i8 %m to i32
  ret i32 %r
; has: sext i8 %n to i32
; lacks: icmp slt i8

; case: commuted sums are one, with the weaker flags
; pass: cse
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
; has: mul i32 %a, %a
; lacks: nsw

; case: a store is forwarded past another address space
; pass: cse
  store i32 %x, ptr addrspace(1) %p
  store i32 0, ptr addrspace(3) null
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
; has: ret i32 %x
; lacks: load

; case: but not past a barrier
; pass: cse
  store i32 %x, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
; has: load
; lacks: ret i32 %x

; case: neighbouring bytes
; pass: merge-stores
  %q = getelementptr i8, ptr addrspace(1) %p, i64 1
  store i8 2, ptr addrspace(1) %q
  store i8 1, ptr addrspace(1) %p, align 2
  ret i32 0
; has: store i16 513, ptr addrspace(1) %p, align 2
; lacks: store i8

; case: a load between them
; pass: merge-stores
  %q = getelementptr i8, ptr addrspace(1) %p, i64 1
  store i8 2, ptr addrspace(1) %q
  %r = load i32, ptr addrspace(1) %p
  store i8 1, ptr addrspace(1) %p
  ret i32 %r
; has: store i8 2
; lacks: store i16

; case: an array at constant offsets
; pass: sroa
  %a = alloca [2 x i32], addrspace(5)
  %b = getelementptr i32, ptr addrspace(5) %a, i32 1
  store i32 %y, ptr addrspace(5) %b
  store i32 %x, ptr addrspace(5) %a
  %r = load i32, ptr addrspace(5) %b
  ret i32 %r
; has: ret i32 %y
; lacks: alloca

; case: a cheap arm becomes a select
; pass: simplifycfg
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  %s = add i32 %y, 1
  br label %b
b:
  %r = phi i32 [%s, %a], [%x, %entry]
  ret i32 %r
; has: select i1 %c, i32 %s, i32 %x
; lacks: br 

; case: a division that may trap does not
; pass: simplifycfg
  %c = icmp eq i32 %x, 0
  br i1 %c, label %b, label %a
a:
  %s = udiv i32 %y, %x
  br label %b
b:
  %r = phi i32 [%s, %a], [0, %entry]
  ret i32 %r
; has: phi
; lacks: select

; case: an invariant product
; pass: licm
  br label %l
l:
  %i = phi i32 [0, %entry], [%r, %l]
  %m = mul i32 %x, %y
  %r = add i32 %i, %m
  %c = icmp ult i32 %r, 99
  br i1 %c, label %l, label %o
o:
  ret i32 %r
; has: entry: | %m = mul
; lacks: %l ] | %m

; case: a global float atomic
; pass: expand-atomics
  %o = call float @llvm.amdgcn.global.atomic.fmin.f32.p1(ptr addrspace(1) %p, float 2.0)
  ret i32 0
; has: call float @llvm.minnum.f32
; lacks: %o =

; case: a buffer float atomic
; pass: expand-atomics
  %o = call float @llvm.amdgcn.struct.buffer.atomic.fmax.f32(float 2.0, <4 x i32> poison, i32 %x, i32 %y, i32 0, i32 0)
  ret i32 0
; has: call i32 @llvm.amdgcn.struct.buffer.atomic.cmpswap.i32
; lacks: %o =

; case: a recursive call stays
; pass: inline
  %r = call i32 @f(i32 %y, i32 %x, i32 inreg 0, ptr addrspace(1) %p)
  ret i32 %r
; has: call i32 @f(i32 %y
; lacks: br 
