; Functions that llc 22 compiles wrongly for gfx950. ../llvm-bugs.md explains each.

define i8 @dot_with_or(i8 %a, ptr addrspace(1) %p) {
  %bytes = load <3 x i8>, ptr addrspace(1) %p, align 1
  %b = extractelement <3 x i8> %bytes, i64 0
  %product = mul i8 %b, %a
  %odd = or i8 %product, 1
  %square = mul i8 %a, %a
  %r = add i8 %square, %odd
  ret i8 %r
}

define i32 @keep_other_bytes(<2 x half> %x, i32 %seed, float %scale, i32 %old) {
  %r = call i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f16(i32 %old, <2 x half> %x, i32 %seed, float %scale, i32 0)
  ret i32 %r
}

define <2 x float> @negate_pair(<2 x float> %x) {
  %r = fneg <2 x float> %x
  ret <2 x float> %r
}

define i32 @shared_term(i32 %a, i32 %b, i32 %c) {
  %term = and i32 %c, %a
  %differs = xor i32 %b, %term
  %either = or i32 %differs, %term
  %not_term = xor i32 %term, -1
  %r = and i32 %either, %not_term
  ret i32 %r
}

define amdgpu_kernel void @dot_before_loop(ptr addrspace(1) %p, i32 %x) {
  %dot = call i32 @llvm.amdgcn.sdot8(i32 %x, i32 %x, i32 %x, i1 false)
  %r = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %dot, i32 0)
  store i32 %r, ptr addrspace(1) %p
  ret void
}
