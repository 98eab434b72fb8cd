; The constructors are listed out of order. In order they leave (0 + 7) * 6 - 1 in @count, and
; @step points at @count. Each launch of @k adds 1 to it and stores the sum: 42 the first time.
@count = addrspace(1) global i32 0
@step = internal addrspace(1) global ptr addrspace(1) undef
@llvm.global_ctors = appending addrspace(1) global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @last, ptr null },
  { i32, ptr, ptr } { i32 1000, ptr @second, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @first, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1, ptr @second, ptr null }]

define internal void @first() {
  %old = load i32, ptr addrspace(1) @count
  %new = add i32 %old, 7
  store i32 %new, ptr addrspace(1) @count
  store ptr addrspace(1) @count, ptr addrspace(1) @step
  ret void
}

define internal void @second() {
  %old = load i32, ptr addrspace(1) @count
  %new = mul i32 %old, 6
  store i32 %new, ptr addrspace(1) @count
  ret void
}

define internal void @last() {
  %old = load i32, ptr addrspace(1) @count
  %new = sub i32 %old, 1
  store i32 %new, ptr addrspace(1) @count
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,1" {
  %place = load ptr addrspace(1), ptr addrspace(1) @step
  %old = load i32, ptr addrspace(1) %place
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %place
  store i32 %new, ptr addrspace(1) %out
  ret void
}
