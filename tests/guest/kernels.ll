target triple = "amdgcn-amd-amdhsa"

@total = addrspace(1) global i32 100

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @fill(ptr addrspace(1) %out, i32 %value) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @move(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %word = load i32, ptr addrspace(1) %from
  store i32 %word, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @twice(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %word = load i32, ptr addrspace(1) %from
  %doubled = shl i32 %word, 1
  store i32 %doubled, ptr addrspace(1) %to
  ret void
}

; As a store to a bit-field does.
define amdgpu_kernel void @set_flag(ptr addrspace(1) %word) {
  %old = load i32, ptr addrspace(1) %word
  %new = or i32 %old, 4
  store i32 %new, ptr addrspace(1) %word
  ret void
}

define amdgpu_kernel void @count(ptr addrspace(1) %counter) {
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  ret void
}

; Adds the word that a pointer in memory points to, to a variable of the module.
define amdgpu_kernel void @follow(ptr addrspace(1) %out, ptr addrspace(1) %link) {
  %target = load ptr addrspace(1), ptr addrspace(1) %link
  %word = load i32, ptr addrspace(1) %target
  %before = load i32, ptr addrspace(1) @total
  %after = add i32 %before, %word
  store i32 %after, ptr addrspace(1) @total
  store i32 %after, ptr addrspace(1) %out
  ret void
}

; Waits until there is a pointer, and stores through it.
define amdgpu_kernel void @await(ptr addrspace(1) %link) {
entry:
  br label %wait
wait:
  %bits = load atomic i64, ptr addrspace(1) %link monotonic, align 8
  %given = icmp ne i64 %bits, 0
  br i1 %given, label %use, label %wait
use:
  %target = inttoptr i64 %bits to ptr addrspace(1)
  store i32 7, ptr addrspace(1) %target
  ret void
}

define amdgpu_kernel void @give(ptr addrspace(1) %link, i64 %bits) {
  store atomic i64 %bits, ptr addrspace(1) %link monotonic, align 8
  ret void
}

define amdgpu_kernel void @roomy(ptr addrspace(3) %block) {
  store i32 1, ptr addrspace(3) %block
  ret void
}

; void ns::mark<int>(int *)
define amdgpu_kernel void @_ZN2ns4markIiEEvPT_(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @__amd_rocclr_copyBuffer(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

@setting = addrspace(4) externally_initialized constant i32 1

define amdgpu_kernel void @read_setting(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(4) @setting
  store i32 %value, ptr addrspace(1) %out
  ret void
}
