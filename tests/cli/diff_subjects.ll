; Three kernels for a compiler that misbehaves whenever it is given the constant 22222.
@table = addrspace(1) global i32 9

define amdgpu_kernel void @one(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @two(ptr addrspace(1) %out) {
  %factor = load i32, ptr addrspace(1) @table
  %product = mul i32 %factor, 22222
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @three(ptr addrspace(1) %out) {
  store i32 3, ptr addrspace(1) %out
  ret void
}
