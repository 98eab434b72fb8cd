; Functions that llc 22 compiles wrongly for gfx600. ../llvm-bugs.md explains each.

define amdgpu_kernel void @cttz_or_64(ptr addrspace(1) %p) {
  %x = load i64, ptr addrspace(1) %p, align 1
  %count = call i64 @llvm.cttz.i64(i64 %x, i1 true)
  %some = icmp ne i64 %x, 0
  %r = select i1 %some, i64 %count, i64 64
  store i64 %r, ptr addrspace(1) %p
  ret void
}

define double @floor_tiny(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

define double @rint_zero(double %x) {
  %r = call double @llvm.rint.f64(double %x)
  ret double %r
}

define float @max_legacy(float %a, float %b) {
  %greater = fcmp ogt float %a, %b
  %r = select i1 %greater, float %a, float %b
  ret float %r
}

define half @pass_half(ptr addrspace(1) %p) {
  %x = load half, ptr addrspace(1) %p
  ret half %x
}

define half @add_halves(half %a, half %b, half %c) {
  %sum = fadd half %a, %b
  %r = fadd half %sum, %c
  ret half %r
}

define bfloat @square_bfloat(bfloat %x) {
  %r = fmul bfloat %x, %x
  ret bfloat %r
}

define void @convert_pair(<2 x half> %x, ptr addrspace(1) %out) {
  %r = fptoui <2 x half> %x to <2 x i16>
  store <2 x i16> %r, ptr addrspace(1) %out
  ret void
}
