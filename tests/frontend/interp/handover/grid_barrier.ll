; Each workgroup of 128 keeps its number in LDS and in out[256 + group], and waits until AWAITED
; have done so. Then it writes to out[512 + group] 100 times its own number plus the next one's.
@own = addrspace(3) global i32 poison

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %numbers = getelementptr i32, ptr addrspace(1) %out, i32 256
  %results = getelementptr i32, ptr addrspace(1) %out, i32 512
  %works = icmp eq i32 %id, 100
  %leads = icmp eq i32 %id, 0
  br i1 %works, label %publish, label %published
publish:
  store i32 %group, ptr addrspace(3) @own
  %slot = getelementptr i32, ptr addrspace(1) %numbers, i32 %group
  store i32 %group, ptr addrspace(1) %slot
  br label %published
published:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %leads, label %arrive, label %arrived
arrive:
  atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("agent") release
  br label %wait
wait:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %count = load atomic i32, ptr addrspace(1) %out syncscope("agent") acquire, align 4
  %enough = icmp uge i32 %count, AWAITED
  br i1 %enough, label %arrived, label %wait
arrived:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %works, label %collect, label %end
collect:
  %after = add i32 %group, 1
  %next = urem i32 %after, 5
  %source = getelementptr i32, ptr addrspace(1) %numbers, i32 %next
  %theirs = load i32, ptr addrspace(1) %source
  %mine = load i32, ptr addrspace(3) @own
  %hundreds = mul i32 %mine, 100
  %sum = add i32 %hundreds, %theirs
  %result = getelementptr i32, ptr addrspace(1) %results, i32 %group
  store i32 %sum, ptr addrspace(1) %result
  br label %end
end:
  ret void
}
