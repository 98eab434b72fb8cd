; RDNA, with the settings of lanes.ll. In a wave32, work-item 63 is the last lane of the second wave.

; case: a wave has 32 lanes unless the function asks
; items: 64
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.wavefrontsize()
; values: 32 32 32 32

; case: it asks
; items: 64
attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" }
---
  %r = call i32 @llvm.amdgcn.wavefrontsize()
; values: 64 64 64 64

; case: a wide ballot of a wave32
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %n = call i64 @llvm.ctpop.i64(i64 %m)
  %r = trunc i64 %n to i32
; values: 32 32 32 32

; case: the lanes of the second wave count from 0
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %l = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %r = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %l)
; values: 0 1 17 31

; case: each wave has its first lane
; items: 64
attributes #0 = { "target-cpu"="gfx1010" }
---
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
; values: 0 0 0 32

; case: there is no lane 40 to read
; items: 64
attributes #0 = { "target-cpu"="gfx1010" }
---
  %r = call i32 @llvm.amdgcn.readlane(i32 %id, i32 40)
; values: * * * *

; case: or to write
; items: 64
attributes #0 = { "target-cpu"="gfx1010" }
---
  %r = call i32 @llvm.amdgcn.writelane(i32 5, i32 40, i32 %id)
; values: * * * *

; case: exec_hi is no part of a wave32
; items: 64
attributes #0 = { "target-cpu"="gfx1010" }
---
  %r = call i32 @llvm.read_register.i32(metadata !{!"exec_hi"})
; values: * * * *

; case: the whole wave is 32 lanes
; items: 18
attributes #0 = { "target-cpu"="gfx1030" }
---
  %s = call i32 @llvm.amdgcn.set.inactive(i32 1, i32 1)
  %t = call i32 @llvm.amdgcn.wave.reduce.add(i32 %s, i32 0)
  %r = call i32 @llvm.amdgcn.strict.wwm(i32 %t)
; values: 32 32 32 0

; case: the wave's number
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
---
  %r = call i32 @llvm.amdgcn.wave.id()
; values: 0 0 0 1

; case: bpermute wraps at 32
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
---
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 140, i32 %id)
; values: 3 3 3 35

; case: it stays in each half of gfx11's wave64
; items: 64
attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
---
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 140, i32 %id)
; values: 3 3 3 35

; case: and spans gfx12's
; items: 64
attributes #0 = { "target-cpu"="gfx1200" "target-features"="+wavefrontsize64" }
---
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 140, i32 %id)
; values: 35 35 35 35

; case: so does permute
; items: 64
attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
---
  %a = shl i32 %id, 2
  %b = add i32 %a, 4
  %r = call i32 @llvm.amdgcn.ds.permute(i32 %b, i32 %id)
; values: 31 0 16 62

; case: an idle lane is fetched as anything
; items: 18
attributes #0 = { "target-cpu"="gfx1200" }
---
  %a = mul i32 %id, 12
  %r = call i32 @llvm.amdgcn.ds.bpermute.fi.b32(i32 %a, i32 %id)
; values: 0 3 * 0

; case: a shuffle out of range
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
---
  %a = shl i32 %id, 1
  %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %id, i32 %a)
; values: 0 2 * *

; case: row_xmask
; items: 64
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %id, i32 357, i32 15, i32 15, i1 false)
; values: 5 4 20 58

; case: DPP8 reverses eight lanes, and idle ones give 0
; items: 18
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.mov.dpp8(i32 %id, i32 342391)
; values: 7 6 0 0

; case: permlane16 reverses a row
; items: 64
attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" }
---
  %r = call i32 @llvm.amdgcn.permlane16(i32 99, i32 %id, i32 -1985229329, i32 19088743, i1 false, i1 false)
; values: 15 14 30 48

; case: permlanex16 reads the other row
; items: 64
attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" }
---
  %r = call i32 @llvm.amdgcn.permlanex16(i32 99, i32 %id, i32 -1985229329, i32 19088743, i1 false, i1 false)
; values: 31 30 14 32

; case: an idle lane leaves the old value
; items: 31
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.permlanex16(i32 99, i32 %id, i32 -1985229329, i32 19088743, i1 false, i1 false)
; values: 99 30 14 0

; case: or 0
; items: 31
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.permlanex16(i32 99, i32 %id, i32 -1985229329, i32 19088743, i1 false, i1 true)
; values: 0 30 14 0

; case: or whatever it holds
; items: 31
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.permlanex16(i32 99, i32 %id, i32 -1985229329, i32 19088743, i1 true, i1 true)
; values: * 30 14 0

; case: the selectors must be uniform
; items: 64
attributes #0 = { "target-cpu"="gfx1030" }
---
  %r = call i32 @llvm.amdgcn.permlane16(i32 0, i32 %id, i32 %id, i32 %id, i1 false, i1 false)
; values: * * * *

; case: but for those of each lane
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
---
  %s = add i32 %id, 18
  %r = call i32 @llvm.amdgcn.permlanex16.var(i32 0, i32 %id, i32 %s, i1 false, i1 false)
; values: 18 19 3 33

; case: permlane64
; items: 64
attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
---
  %r = call i32 @llvm.amdgcn.permlane64(i32 %id)
; values: 32 33 49 31

; case: it does nothing in a wave32
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %r = call i32 @llvm.amdgcn.permlane64(i32 %id)
; values: * * * *

; case: -1 by 255, twice, and 2 by 3
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %r = call i32 @llvm.amdgcn.sudot4(i1 true, i32 196607, i1 false, i32 262143, i32 1000, i1 false)
; values: 496 496 496 496

; case: 15 by -8, saturated
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %r = call i32 @llvm.amdgcn.sudot8(i1 false, i32 15, i1 true, i32 8, i32 -2147483600, i1 true)
; values: 0x80000000 0x80000000 0x80000000 0x80000000

; case: a transposing load of halves, where each element is its own index
; items: 32
attributes #0 = { "target-cpu"="gfx1200" }
---
  %low = and i32 %id, 31
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr <8 x i16>, ptr addrspace(1) %slot, i32 %low
  %n = trunc i32 %low to i16
  %first = shl i16 %n, 3
  %one = insertelement <8 x i16> poison, i16 %first, i32 0
  %all = shufflevector <8 x i16> %one, <8 x i16> poison, <8 x i32> zeroinitializer
  %row = add <8 x i16> %all, <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>
  store <8 x i16> %row, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %t = call <8 x i16> @llvm.amdgcn.global.load.tr.b128(ptr addrspace(1) %p)
  %e = extractelement <8 x i16> %t, i32 5
  %r = zext i16 %e to i32
; values: 40 41 169 0

; case: of bytes, in a wave64
; items: 64
attributes #0 = { "target-cpu"="gfx1200" "target-features"="+wavefrontsize64" }
---
  %low = and i32 %id, 31
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr <8 x i8>, ptr addrspace(1) %slot, i32 %low
  %n = trunc i32 %low to i8
  %first = shl i8 %n, 3
  %one = insertelement <8 x i8> poison, i8 %first, i32 0
  %all = shufflevector <8 x i8> %one, <8 x i8> poison, <8 x i32> zeroinitializer
  %row = add <8 x i8> %all, <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>
  store <8 x i8> %row, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %t = call i32 @llvm.amdgcn.global.load.tr.b64(ptr addrspace(1) %p)
  %r = lshr i32 %t, 24
; values: 24 25 153 255

; case: what precedes a signal is seen after the wait
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
@lds = addrspace(3) global [64 x i32] undef
---
  %other = xor i32 %id, 32
  %p = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  %q = getelementptr i32, ptr addrspace(3) @lds, i32 %other
  store i32 %id, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %r = load i32, ptr addrspace(3) %q
; values: 32 33 49 31

; case: but not before it
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
@lds = addrspace(3) global [64 x i32] undef
---
  %other = xor i32 %id, 32
  %p = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  %q = getelementptr i32, ptr addrspace(3) @lds, i32 %other
  store i32 %id, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  %r = load i32, ptr addrspace(3) %q
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
; values: * * * *

; case: and what follows the signal is not ordered
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
@lds = addrspace(3) global [64 x i32] undef
---
  %other = xor i32 %id, 32
  %p = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  %q = getelementptr i32, ptr addrspace(3) @lds, i32 %other
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  store i32 %id, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %r = load i32, ptr addrspace(3) %q
; values: * * * *

; case: a range in bytes
; items: 64
attributes #0 = { "target-cpu"="gfx1030" }
---
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr i32, ptr addrspace(1) %slot, i32 %id
  store i32 7, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %slot, i16 0, i64 8, i32 u0x31016fac)
  %o = shl i32 %id, 2
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %b, i32 0, i32 %o, i32 0, i32 0)
; values: 7 7 0 0

; case: in records
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr i32, ptr addrspace(1) %slot, i32 %id
  store i32 7, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %slot, i16 4, i64 18, i32 u0x10016fac)
  %o = shl i32 %id, 2
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %b, i32 %id, i32 0, i32 0, i32 0)
; values: 7 7 7 0

; case: and within their stride
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr i32, ptr addrspace(1) %slot, i32 %id
  store i32 7, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %slot, i16 4, i64 18, i32 u0x16fac)
  %o = shl i32 %id, 2
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %b, i32 0, i32 %o, i32 0, i32 0)
; values: 7 0 0 0

; case: none
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
---
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr i32, ptr addrspace(1) %slot, i32 %id
  store i32 7, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %slot, i16 0, i64 8, i32 u0x20016fac)
  %o = shl i32 %id, 2
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %b, i32 0, i32 %o, i32 0, i32 0)
; values: 7 7 7 7

; case: a scaled stride
; items: 64
attributes #0 = { "target-cpu"="gfx1200" }
---
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr i32, ptr addrspace(1) %slot, i32 %id
  store i32 7, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %slot, i16 2, i64 18, i32 u0x56fac)
  %o = shl i32 %id, 2
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %b, i32 0, i32 %o, i32 0, i32 0)
; values: 7 7 0 0

; case: format 0 unbinds
; items: 64
attributes #0 = { "target-cpu"="gfx1100" }
---
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 256
  %p = getelementptr i32, ptr addrspace(1) %slot, i32 %id
  store i32 7, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %slot, i16 0, i64 8, i32 u0x20040fac)
  %o = shl i32 %id, 2
  %r = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %b, i32 0, i32 %o, i32 0, i32 0)
; values: 0 0 0 0
