; Of two waves, one writes 42 and raises a flag. The other waits for that, and copies it to out[2].
; The test fills in what is written in capitals.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %data = getelementptr i32, ptr addrspace(1) %out, i32 1
  %copy = getelementptr i32, ptr addrspace(1) %out, i32 2
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %item = add i32 %first, %id
  switch i32 %item, label %end [ i32 WRITER, label %write
                                 i32 READER, label %wait ]
write:
  store i32 42, ptr addrspace(1) %data
  RAISE
  br label %end
wait:
  %flag = load atomic i32, ptr addrspace(1) %out LOAD, align 4
  %down = icmp eq i32 %flag, 0
  br i1 %down, label %wait, label %read
read:
  FENCE
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %copy
  br label %end
end:
  ret void
}
