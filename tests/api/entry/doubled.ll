; With n = 21, @twice stores 42. With x = 3, @third stores 1, if its product rounds to nearest.
define amdgpu_kernel void @twice(ptr addrspace(1) %out, i32 %n) {
  %sum = add i32 %n, %n
  %same = add i32 %sum, 0
  store i32 %same, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @third(ptr addrspace(1) %out, float %x) {
  %product = fmul float %x, 0x3FD5555560000000
  store float %product, ptr addrspace(1) %out
  ret void
}
