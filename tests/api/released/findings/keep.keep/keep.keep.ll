define amdgpu_kernel void @keep(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  store ptr addrspace(1) %second, ptr addrspace(1) %out, align 8
  ret void
}
