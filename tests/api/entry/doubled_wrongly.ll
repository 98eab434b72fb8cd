; doubled.ll, but @twice stores one too many.
define amdgpu_kernel void @twice(ptr addrspace(1) %out, i32 %n) {
  %sum = add i32 %n, %n
  %more = add i32 %sum, 1
  store i32 %more, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @third(ptr addrspace(1) %out, float %x) {
  %product = fmul float %x, 0x3FD5555560000000
  store float %product, ptr addrspace(1) %out
  ret void
}
