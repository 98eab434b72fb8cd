; The first workgroup waits for the second, in a loop whose test also stands before it.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %data = getelementptr i32, ptr addrspace(1) %out, i32 1
  %copy = getelementptr i32, ptr addrspace(1) %out, i32 2
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %writes = icmp eq i32 %group, 1
  br i1 %writes, label %write, label %test
write:
  store i32 42, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %out release, align 4
  ret void
test:
  %first = load atomic i32, ptr addrspace(1) %out acquire, align 4
  %up = icmp eq i32 %first, FIRST
  br i1 %up, label %read, label %wait
wait:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %again = load atomic i32, ptr addrspace(1) %out acquire, align 4
  %now = icmp eq i32 %again, 1
  br i1 %now, label %read, label %wait
read:
  %more = phi i32 [ 0, %test ], [ WAITED, %wait ]
  %value = load i32, ptr addrspace(1) %data
  %sum = add i32 %value, %more
  store i32 %sum, ptr addrspace(1) %copy
  ret void
}
