; What the assembly of each case has and lacks.

; case: uniform work stays scalar
; mcpu: gfx600
define amdgpu_ps i32 @f(i32 inreg %x) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 3, i32 5)
  ret i32 %r
}
; has: s_bfe_u32 s0, s0, 0x50003
; lacks: v_

; case: fneg and fabs become modifiers
; mcpu: gfx900
define float @f(float %x, float %y) {
  %n = fneg float %x
  %a = call float @llvm.fabs.f32(float %y)
  %r = fmul float %n, %a
  ret float %r
}
; has: |v1|
; lacks: v_and

; case: a multiply-add, where denormals are flushed
; mcpu: gfx803
define float @f(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %m = fmul float %x, %y
  %r = fadd float %m, 2.0
  ret float %r
}
; has: v_mad_f32 v0, v0, v1, 2.0
; lacks: v_add

; case: a product of 24-bit values
; mcpu: gfx900
define i32 @f(i32 %x, i32 %y) {
  %a = lshr i32 %x, 9
  %b = lshr i32 %y, 8
  %r = mul i32 %a, %b
  ret i32 %r
}
; has: v_mul_u32_u24
; lacks: v_mul_lo

; case: neighbouring loads are merged
; mcpu: gfx900
define i32 @f(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 2
  %a = load i32, ptr addrspace(1) %q
  %n = getelementptr i32, ptr addrspace(1) %p, i32 3
  %b = load i32, ptr addrspace(1) %n
  %r = xor i32 %a, %b
  ret i32 %r
}
; has: off offset:8
; lacks: global_load_dword 

; case: a reduction uses DPP
; mcpu: gfx803
define i32 @f(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %x, i32 0)
  ret i32 %r
}
; has: row_bcast:31
; lacks: ds_swizzle

; case: packed halves
; mcpu: gfx900
define <2 x i16> @f(<2 x i16> %x, <2 x i16> %y) {
  %r = add <2 x i16> %x, %y
  ret <2 x i16> %r
}
; has: v_pk_add_u16 v0, v0, v1
; lacks: v_lsh

; case: a kernel keeps values across a call in registers
; mcpu: gfx900
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @f(i32 %i)
  %s = add i32 %r, %i
  store i32 %s, ptr addrspace(1) %p
  ret void
}

define i32 @f(i32 %x) noinline {
  %r = mul i32 %x, %x
  ret i32 %r
}
; has: s_swappc_b64
; lacks: buffer_store

; case: a step vector is a constant
; mcpu: gfx900
define <3 x i32> @f() {
  %r = call <3 x i32> @llvm.stepvector.v3i32()
  ret <3 x i32> %r
}
; has: v_mov_b32_e32 v2, 2

; case: the count of a 64-bit shift is not in the last register
; mcpu: gfx90a
define amdgpu_vs <2 x float> @f(i64 %x, i64 %a, i64 %b, i32 %c, i32 %count) {
  %wide = zext i32 %count to i64
  %shifted = shl i64 %x, %wide
  %r = bitcast i64 %shifted to <2 x float>
  ret <2 x float> %r
}
; has: v_lshlrev_b64 v[0:1], v7, v[0:1]
; has: 9 VGPRs

; case: a release for the system writes the second-level cache back
; mcpu: gfx90a
define void @f() {
  fence release
  ret void
}
; has: buffer_wbl2

; case: private memory without a descriptor, and no v_mad_f32
; mcpu: gfx942
define float @f(ptr addrspace(5) %p, float %x) "denormal-fp-math-f32"="preserve-sign" {
  %y = load volatile float, ptr addrspace(5) %p
  %m = fmul float %x, %y
  %r = fadd float %m, 2.0
  ret float %r
}
; has: scratch_load_dword
; has: sc0 sc1
; lacks: v_mad
