@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1, ptr @fail, ptr null }]

define internal void @fail() {
  call void @llvm.trap()
  ret void
}

define amdgpu_kernel void @k() {
  ret void
}

declare void @llvm.trap()
