; Each case is a body as probe.h describes, run by one wave for `mcpu`. In that `lane`, the dword %r
; may then be what is `allowed`, and not what is `refused`. The values are worked out from the manuals.

; case: row 13 and column 1 of the second block
; mcpu: gfx950
; lane: 33
  %a = uitofp i32 %id to float
  %b = fadd float %a, 100.0
  %d = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %e = extractelement <32 x float> %d, i32 21
  %r = fptosi float %e to i32
; allowed: 5985
; refused: 4785

; case: the first block of A is broadcast
; mcpu: gfx950
; lane: 33
  %a = uitofp i32 %id to float
  %b = fadd float %a, 100.0
  %d = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> zeroinitializer, i32 1, i32 0, i32 0)
  %e = extractelement <32 x float> %d, i32 21
  %r = fptosi float %e to i32
; allowed: 1729
; refused: 5985

; case: B is rotated by 16 lanes
; mcpu: gfx950
; lane: 33
  %a = uitofp i32 %id to float
  %b = fadd float %a, 100.0
  %d = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> zeroinitializer, i32 0, i32 0, i32 3)
  %e = extractelement <32 x float> %d, i32 21
  %r = fptosi float %e to i32
; allowed: 6705
; refused: 5265

; case: a broadcast among pairs of blocks
; mcpu: gfx950
; lane: 40
  %a = uitofp i32 %id to float
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float 1.0, <4 x float> zeroinitializer, i32 1, i32 1, i32 0)
  %e = extractelement <4 x float> %d, i32 2
  %r = fptosi float %e to i32
; allowed: 46
; refused: 42
; refused: 34

; case: bytes are signed, and add to the accumulator
; mcpu: gfx908
; lane: 17
  %d = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x16i8(i32 %id, i32 255, <4 x i32> splat (i32 1000), i32 0, i32 0, i32 0)
  %r = extractelement <4 x i32> %d, i32 2
; allowed: 880
; refused: 1120

; case: blgp leaves doubles alone on gfx90a
; mcpu: gfx90a
; lane: 25
  %a = uitofp i32 %id to double
  %d = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %a, double 1.0, double 200.0, i32 0, i32 0, i32 1)
  %r = fptosi double %d to i32
; allowed: 332
; refused: 68

; case: and negates them on gfx942
; mcpu: gfx942
; lane: 25
  %a = uitofp i32 %id to double
  %d = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %a, double 1.0, double 200.0, i32 0, i32 0, i32 1)
  %r = fptosi double %d to i32
; allowed: 68
; refused: 332

; case: a sum that fits in 24 bits is exact
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> <half 1.0, half 2.0, half -0.5, half 0.25>, <4 x half> splat (half 2.0), <4 x float> splat (float 1048576.0), i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = bitcast float %e to i32
; allowed: 0x4980002c
; refused: 0x4980002b
; refused: 0x4980002d

; case: any other is bounded
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> <half 1.0, half 1.0, half 1.0, half 1.0>, <4 x half> splat (half 1.0), <4 x float> splat (float 16777216.0), i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = bitcast float %e to i32
; allowed: 0x4b800000
; allowed: 0x4b800002
; refused: 0x4b800010

; case: a denormal factor may be flushed
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> <half 0xH0001, half 0.0, half 0.0, half 0.0>, <4 x half> splat (half 1.0), <4 x float> splat (float 0.0), i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = bitcast float %e to i32
; allowed: 0
; allowed: 0x33800000
; refused: 0x34800000

; case: a sum of zero has either sign
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> <half 1.0, half -1.0, half 0.0, half 0.0>, <4 x half> splat (half 1.0), <4 x float> splat (float 0.0), i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = bitcast float %e to i32
; allowed: 0
; allowed: 0x80000000
; refused: 1

; case: infinity keeps its sign
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> <half 0xH7C00, half 1.0, half 0.0, half 0.0>, <4 x half> splat (half -1.0), <4 x float> splat (float 0.0), i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = bitcast float %e to i32
; allowed: 0xff800000
; refused: 0x7f800000
; refused: 0x7fc00000

; case: infinity times zero is a NaN
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> <half 0xH7C00, half 1.0, half 0.0, half 0.0>, <4 x half> splat (half 0.0), <4 x float> splat (float 1.0), i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = bitcast float %e to i32
; allowed: 0x7fc00000
; allowed: 0xffc00000
; refused: 0x3f800000

; case: xf32 drops 13 bits of each factor
; mcpu: gfx942
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x8.xf32(<2 x float> <float 4095.0, float 0.0>, <2 x float> splat (float 1.0), <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %e = extractelement <4 x float> %d, i32 0
  %r = fptosi float %e to i32
; allowed: 16376
; refused: 16380

; case: abid picks the set of sparse indices
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> <half 0.0, half 0.0, half 1.0, half 0.0>, <8 x half> <half 1.0, half 2.0, half 3.0, half 4.0, half 5.0, half 6.0, half 7.0, half 8.0>, <4 x float> zeroinitializer, i32 u0xd4e4, i32 0, i32 1)
  %e = extractelement <4 x float> %d, i32 0
  %r = fptosi float %e to i32
; allowed: 24
; refused: 28

; case: unless cbsz is set
; mcpu: gfx950
; lane: 0
  %d = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> <half 0.0, half 0.0, half 1.0, half 0.0>, <8 x half> <half 1.0, half 2.0, half 3.0, half 4.0, half 5.0, half 6.0, half 7.0, half 8.0>, <4 x float> zeroinitializer, i32 u0xd4e4, i32 1, i32 1)
  %e = extractelement <4 x float> %d, i32 0
  %r = fptosi float %e to i32
; allowed: 28
; refused: 24

; case: each 32 elements have a scale
; mcpu: gfx950
; lane: 0
  %half = lshr i32 %id, 5
  %exponent = add i32 %half, 127
  %scale = shl i32 %exponent, 8
  %d = call <16 x float> @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4.v8i32.v4i32(<8 x i32> splat (i32 u0x22222222), <4 x i32> splat (i32 u0x22222222), <16 x float> zeroinitializer, i32 4, i32 4, i32 1, i32 %scale, i32 0, i32 128)
  %e = extractelement <16 x float> %d, i32 0
  %r = fptosi float %e to i32
; allowed: 192
; refused: 128

; case: two scales of the constant 0 are none
; mcpu: gfx950
; lane: 0
  %half = lshr i32 %id, 5
  %exponent = add i32 %half, 127
  %scale = shl i32 %exponent, 8
  %d = call <16 x float> @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4.v8i32.v4i32(<8 x i32> splat (i32 u0x22222222), <4 x i32> splat (i32 u0x22222222), <16 x float> zeroinitializer, i32 4, i32 4, i32 0, i32 0, i32 0, i32 0)
  %e = extractelement <16 x float> %d, i32 0
  %r = fptosi float %e to i32
; allowed: 64
; refused: 0

; case: the later bytes of every lane are in the second 32
; mcpu: gfx950
; lane: 0
  %half = lshr i32 %id, 5
  %exponent = add i32 %half, 127
  %scale = shl i32 %exponent, 8
  %d = call <16 x float> @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4.v8i32.v4i32(<8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 56, i32 0, i32 0, i32 0>, <4 x i32> splat (i32 u0x22222222), <16 x float> zeroinitializer, i32 0, i32 4, i32 1, i32 %scale, i32 0, i32 127)
  %e = extractelement <16 x float> %d, i32 0
  %r = fptosi float %e to i32
; allowed: 4
; refused: 3

; case: a dot product
; mcpu: gfx906
; lane: 0
  %d = call float @llvm.amdgcn.fdot2(<2 x half> <half 2.0, half 3.0>, <2 x half> <half 5.0, half 7.0>, float 1.0, i1 false)
  %r = fptosi float %d to i32
; allowed: 32
; refused: 30

; case: clamped
; mcpu: gfx906
; lane: 0
  %d = call float @llvm.amdgcn.fdot2(<2 x half> <half 2.0, half 3.0>, <2 x half> <half 5.0, half 7.0>, float 1.0, i1 true)
  %r = fptosi float %d to i32
; allowed: 1
; refused: 32

; case: fp8 has a bias of 8 on gfx942
; mcpu: gfx942
; lane: 0
  %f = call float @llvm.amdgcn.cvt.f32.fp8(i32 u0x4000, i32 1)
  %r = fptosi float %f to i32
; allowed: 1
; refused: 2

; case: and of 7 on gfx950
; mcpu: gfx950
; lane: 0
  %f = call float @llvm.amdgcn.cvt.f32.fp8(i32 u0x4000, i32 1)
  %r = fptosi float %f to i32
; allowed: 2
; refused: 1

; case: gfx942's fp8 ends at 240, and has one zero
; mcpu: gfx942
; lane: 0
  %r = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float 300.0, float -0.0, i32 u0x12345678, i1 true)
; allowed: 0x00805678
; refused: 0x80805678
; refused: 0x007f5678

; case: gfx950's goes further, and has two
; mcpu: gfx950
; lane: 0
  %r = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float 300.0, float -0.0, i32 u0x12345678, i1 true)
; allowed: 0x80795678
; refused: 0x00795678

; case: a scale divides on the way down, and fp4 saturates
; mcpu: gfx950
; lane: 0
  %r = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 -1, float 10.0, float -100.0, float 5.0, i32 2)
; allowed: 0xfff4ffff
; refused: 0xfff5ffff

; case: and multiplies on the way up
; mcpu: gfx950
; lane: 0
  %h = call <2 x half> @llvm.amdgcn.cvt.scalef32.f16.bf8(<2 x half> splat (half 1.0), i32 u0xbc0000, float 4.0, i32 2, i1 true)
  %r = bitcast <2 x half> %h to i32
; allowed: 0xc4003c00
; refused: 0x3c00c400

; case: two sources alternate
; mcpu: gfx950
; lane: 0
  %v = call <6 x i32> @llvm.amdgcn.cvt.scalef32.2xpk16.fp6.f32(<16 x float> splat (float 1.0), <16 x float> zeroinitializer, float 1.0)
  %r = extractelement <6 x i32> %v, i32 0
; allowed: 0x08008008
; refused: 0x08208208

; case: stochastic rounding gives either neighbour
; mcpu: gfx950
; lane: 0
  %r = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float 1.0625, i32 %id, i32 0, i32 0)
; allowed: 0x3c
; allowed: 0x3d
; refused: 0x3b
; refused: 0x3e

; case: a truth table
; mcpu: gfx950
; lane: 0
  %r = call i32 @llvm.amdgcn.bitop3.i32(i32 240, i32 204, i32 170, i32 114)
; allowed: 114
; refused: 112

; case: the next pseudo-random number
; mcpu: gfx950
; lane: 0
  %r = call i32 @llvm.amdgcn.prng.b32(i32 u0x80000001)
; allowed: 199
; refused: 2

; case: shifted and saturated bytes
; mcpu: gfx950
; lane: 0
  %p = call i16 @llvm.amdgcn.ashr.pk.i8.i32(i32 -1000, i32 100, i32 34)
  %r = zext i16 %p to i32
; allowed: 0x1980
; refused: 0x1906

; case: an odd row gets the second operand's even one
; mcpu: gfx950
; lane: 49
  %other = add i32 %id, 100
  %pair = call {i32, i32} @llvm.amdgcn.permlane16.swap(i32 %id, i32 %other, i1 false, i1 false)
  %r = extractvalue {i32, i32} %pair, 0
; allowed: 133
; refused: 49

; case: the low half gets the first operand's high one
; mcpu: gfx950
; lane: 5
  %other = add i32 %id, 100
  %pair = call {i32, i32} @llvm.amdgcn.permlane32.swap(i32 %id, i32 %other, i1 false, i1 false)
  %r = extractvalue {i32, i32} %pair, 1
; allowed: 37
; refused: 105

; case: a row is given one of its lanes
; mcpu: gfx90a
; lane: 40
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %id, i32 u0x153, i32 15, i32 15, i1 false)
; allowed: 35
; refused: 3

; case: a transposing read gives each lane a column
; mcpu: gfx950
; lane: 22
@lds = addrspace(3) global [64 x i64] poison
---
  %wide = zext i32 %id to i64
  %spread = mul i64 %wide, u0x0004000400040004
  %numbers = add i64 %spread, u0x0003000200010000
  %slot = getelementptr i64, ptr addrspace(3) @lds, i32 %id
  store i64 %numbers, ptr addrspace(3) %slot
  %column = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %slot)
  %third = extractelement <4 x i16> %column, i32 2
  %r = zext i16 %third to i32
; allowed: 102
; refused: 90
