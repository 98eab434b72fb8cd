; The first workgroup publishes a word, and the second waits for it.
; options: --grid 2 --group 1
; edit: /buffer_wbinvl1/d
; gives: race
; edit: /global_store_dword/,/global_atomic/{/s_waitcnt/d}
; gives: race
define amdgpu_kernel void @handover(ptr addrspace(1) noalias %out, i32 %value) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = icmp eq i32 %group, 0
  br i1 %first, label %publish, label %wait
publish:
  store i32 %value, ptr addrspace(1) @word
  %old = atomicrmw add ptr addrspace(1) @flag, i32 1 syncscope("agent") release
  ret void
wait:
  %seen = load atomic i32, ptr addrspace(1) @flag syncscope("agent") acquire, align 4
  %ready = icmp ne i32 %seen, 0
  br i1 %ready, label %read, label %wait
read:
  %word = load i32, ptr addrspace(1) @word
  store i32 %word, ptr addrspace(1) %out
  ret void
}

@word = addrspace(1) global i32 0
@flag = addrspace(1) global i32 0
