; Kernels for the tests of modules, buffers and launches.
@calls = addrspace(1) global i32 0

; Adds %amount to each work-item's element.
define amdgpu_kernel void @add(ptr addrspace(1) %data, i32 %amount) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 64
  %i = add i32 %first, %item
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %old = load i32, ptr addrspace(1) %place
  %new = add i32 %old, %amount
  store i32 %new, ptr addrspace(1) %place
  ret void
}

; Stores how often it has been launched.
define amdgpu_kernel void @count(ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) @calls, i32 1 monotonic
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %out
  ret void
}

; Stores the global offset, from the hidden arguments of code object version 5.
define amdgpu_kernel void @offsets(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i8, ptr addrspace(4) %hidden, i64 40
  %offsets = load <3 x i64>, ptr addrspace(4) %place, align 8
  store <3 x i64> %offsets, ptr addrspace(1) %out, align 8
  ret void
}

; Stores %small + %wide, by way of the LDS.
define amdgpu_kernel void @mixed(i8 %small, ptr addrspace(1) %out, ptr addrspace(3) %local, i64 %wide) {
  %widened = zext i8 %small to i64
  %sum = add i64 %widened, %wide
  store volatile i64 %sum, ptr addrspace(3) %local
  %back = load volatile i64, ptr addrspace(3) %local
  store i64 %back, ptr addrspace(1) %out
  ret void
}

; Sets the flag, and spins while it stays set. Plain accesses would be races for ThreadSanitizer.
define amdgpu_kernel void @spin(ptr addrspace(1) %flag) {
entry:
  %old = atomicrmw xchg ptr addrspace(1) %flag, i32 1 monotonic
  br label %again
again:
  %seen = atomicrmw or ptr addrspace(1) %flag, i32 0 monotonic
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %again, label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
