define amdgpu_kernel void @halve(ptr addrspace(1) %out, i32 %n) {
  %half = ashr i32 %n, 1
  store i32 %half, ptr addrspace(1) %out, align 4
  ret void
}
