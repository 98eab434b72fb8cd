; Kernels for the tests of the Python package, beside those of tests/api/objects.ll.

; Stores its arguments one after another.
define amdgpu_kernel void @echo(ptr addrspace(1) %out, half %h, bfloat %b, double %d, <3 x i32> %v, {i32, float} %s) {
  store half %h, ptr addrspace(1) %out
  %at.b = getelementptr i8, ptr addrspace(1) %out, i32 2
  store bfloat %b, ptr addrspace(1) %at.b
  %at.d = getelementptr i8, ptr addrspace(1) %out, i32 8
  store double %d, ptr addrspace(1) %at.d
  %at.v = getelementptr i8, ptr addrspace(1) %out, i32 16
  store <3 x i32> %v, ptr addrspace(1) %at.v, align 4
  %at.s = getelementptr i8, ptr addrspace(1) %out, i32 28
  store {i32, float} %s, ptr addrspace(1) %at.s
  ret void
}

; Stores 7 through the pointer that %table holds.
define amdgpu_kernel void @follow(ptr addrspace(1) %table) {
  %target = load ptr addrspace(1), ptr addrspace(1) %table
  store i32 7, ptr addrspace(1) %target
  ret void
}

; Every workgroup stores its own number in the same place.
define amdgpu_kernel void @clash(ptr addrspace(1) %out) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %group, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
