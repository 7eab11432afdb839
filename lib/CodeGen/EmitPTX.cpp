#include "CodeGen/EmitPTX.h"

#include "Support/Compat.h"
#include "Target/PrivateAccess.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace nvptx_passes {

static bool runBackEnd(Module &M, TargetMachine &TM, raw_pwrite_stream &OS) {
  legacy::PassManager Passes;
  Passes.add(createTargetTransformInfoWrapperPass(TM.getTargetIRAnalysis()));
  Passes.add(new TargetLibraryInfoWrapperPass(compat::tripleOf(M)));
  auto *Machine = new MachineModuleInfoWrapperPass(&TM);
  if (TM.addPassesToEmitFile(Passes, OS, nullptr, CodeGenFileType::AssemblyFile,
                             /*DisableVerify=*/true, Machine))
    return false;
  // The printer would do this, but -stop-after leaves it out.
  TM.getObjFileLowering()->Initialize(Machine->getMMI().getContext(), TM);
  Passes.run(M);
  return true;
}

Expected<std::string> emitPTX(Module &M, TargetMachine &TM,
                              const TwinEntries *Twins) {
  DataLayout Stock = TM.createDataLayout();
  // The module is right under the stock layout too, and only loses the gain.
  if (!setDataLayout(TM, M.getDataLayout())) {
    setDataLayout(TM, Stock);
    M.setDataLayout(Stock);
  }
  SmallString<0> PTX;
  raw_svector_ostream OS(PTX);
  bool Emitted = runBackEnd(M, TM, OS);
  setDataLayout(TM, Stock);
  M.setDataLayout(Stock);

  if (!Emitted)
    return createStringError("this target machine cannot emit PTX");
  if (Twins && !Twins->empty() &&
      !M.getContext().getDiagHandlerPtr()->HasErrors)
    return Twins->fill(PTX);
  return PTX.str().str();
}

} // namespace nvptx_passes
