; Functions that llc 22 compiles wrongly for gfx1200. ../llvm-bugs.md explains each.

define <8 x float> @negate_addend(<2 x i32> %a, <2 x i32> %b, <8 x float> %c) {
  %negated = fneg <8 x float> %c
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.fp8.fp8.v8f32.v2i32(<2 x i32> %a, <2 x i32> %b, <8 x float> %negated)
  ret <8 x float> %r
}

define float @dot_minus(<2 x half> %a, <2 x half> %b, float %c) {
  %negated = fneg float %c
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %negated, i1 false)
  ret float %r
}

define <2 x half> @clamp_packed(float %x, float %y) {
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %x, float %y)
  %above = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %pair, <2 x half> zeroinitializer)
  %r = call <2 x half> @llvm.minnum.v2f16(<2 x half> %above, <2 x half> <half 1.0, half 1.0>)
  ret <2 x half> %r
}

define <2 x float> @convert_constant() {
  %r = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 952090559, i1 true)
  ret <2 x float> %r
}
