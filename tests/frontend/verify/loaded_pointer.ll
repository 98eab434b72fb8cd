define amdgpu_kernel void @k(ptr addrspace(1) noalias %table) {
  %p = load ptr addrspace(1), ptr addrspace(1) %table
  %v = load i32, ptr addrspace(1) %p
  %r = xor i32 %v, 36984440
  store i32 %r, ptr addrspace(1) %p
  ret void
}
