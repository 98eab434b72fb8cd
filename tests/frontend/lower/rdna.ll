; What the assembly for RDNA has and lacks, where no run could show the difference.

; case: a wave32 branches on one SGPR
; mcpu: gfx1030
define void @f(ptr addrspace(1) %p, i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
; has: s_and_saveexec_b32
; lacks: _b64 exec

; case: a called function takes the wave size of its kernel
; mcpu: gfx1100
define i32 @size() noinline {
  %r = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %r
}
define amdgpu_kernel void @k(ptr addrspace(1) %p) "target-features"="+wavefrontsize64" {
  %r = call i32 @size()
  store i32 %r, ptr addrspace(1) %p
  ret void
}
; has: v_mov_b32_e32 v0, 64
; has: .amdhsa_wavefront_size32 0
; has: .wavefront_size: 64

; case: a literal and an SGPR share the constant bus
; mcpu: gfx1010
define amdgpu_ps float @f(float inreg %x, float %y) {
  %r = call float @llvm.fma.f32(float %x, float %y, float 1000.0)
  ret float %r
}
; has: v_fma_f32 v0, s0, v0, 0x447a0000
; lacks: v_mov

; case: an acquire for the workgroup drops the compute unit's cache
; mcpu: gfx1030
define i32 @f(ptr addrspace(1) %p) {
  %r = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  ret i32 %r
}
; has: off glc
; has: buffer_gl0_inv
; lacks: dlc
; lacks: buffer_gl1_inv

; case: an acquire for the device passes both of gfx10's caches
; mcpu: gfx1030
define i32 @f(ptr addrspace(1) %p) {
  %r = load atomic i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4
  ret i32 %r
}
; has: off glc dlc
; has: buffer_gl1_inv

; case: a release waits for stores, and gfx12 writes back for the system
; mcpu: gfx1200
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %flag) {
  store i32 1, ptr addrspace(1) %p
  %r = atomicrmw add ptr addrspace(1) %flag, i32 1 acq_rel
  ret i32 %r
}
; has: global_wb scope:SCOPE_SYS
; has: s_wait_storecnt 0x0
; has: th:TH_ATOMIC_RETURN scope:SCOPE_SYS
; has: global_inv scope:SCOPE_SYS

; case: a wave32 of gfx1100 starts with 16 SGPRs
; mcpu: gfx1100
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %id, ptr addrspace(1) %p
  ret void
}
; has: .amdhsa_user_sgpr_count 15
; has: , s15

; case: gfx11.0 keeps a wide product apart from its factors
; mcpu: gfx1100
define i64 @f(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %r = mul i64 %a, %b
  ret i64 %r
}
; has: v_mad_u64_u32 v[2:3]

; case: a wave64 writes no mask over a scalar that it reads
; mcpu: gfx1030
define amdgpu_ps i64 @f(i32 inreg %x, i32 %y) "target-features"="+wavefrontsize64" {
  %c = icmp eq i32 %x, %y
  br label %next
next:
  %r = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  ret i64 %r
}
; has: v_cmp_eq_u32
; lacks: v_cmp_eq_u32_e64 s[0:1], s0

; case: gfx10.1 splits a flat access that may be misaligned in LDS
; mcpu: gfx1010
define i64 @f(ptr %p) {
  %r = load i64, ptr %p, align 4
  ret i64 %r
}
; has: flat_load_dword v
; lacks: dwordx2

; case: without v_mad_f32, a product and a sum that may not contract stay apart
; mcpu: gfx1030
define float @f(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %m = fmul float %x, %y
  %r = fadd float %m, 2.0
  ret float %r
}
; has: v_mul_f32
; lacks: v_fma
