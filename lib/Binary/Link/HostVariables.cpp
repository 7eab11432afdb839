// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host has a shadow of the same size for each variable that it registers,
// and cudaMemcpyToSymbol and the like know a variable only by the address of
// its shadow. So if the shadow is local to its object, and only the registering
// code takes its address, the host cannot reach the variable.
//
// Which shadow goes with which variable is not known. A variable counts as
// reachable if any shadow of its size or with its name is, or if it has none.

#include "Binary/Link/HostVariables.h"

#include "Binary/Object/Symbols.h"
#include "Binary/Object/Walk.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;
using namespace llvm::ELF;

namespace nvptx_passes {

namespace {
/// The places in an object whose addresses some code or data takes.
struct TakenAddresses {
  void add(const ElfImage &Object, const ElfSection &From, Elf64_Rela Entry,
           const Elf64_Sym &Target);
  bool mayLeadTo(unsigned Section, const Elf64_Sym &Symbol) const {
    auto Next = Exact.lower_bound({Section, Symbol.st_value});
    return Anywhere.count(Section) ||
           (Next != Exact.end() && Next->first == Section &&
            Next->second - Symbol.st_value < Symbol.st_size);
  }

  std::set<std::pair<unsigned, uint64_t>> Exact;
  /// Sections that are referred to at an offset that is not known.
  std::set<unsigned> Anywhere;
};
} // namespace

// On AArch64, code may reach a whole section from one anchor.
void TakenAddresses::add(const ElfImage &Object, const ElfSection &From,
                         Elf64_Rela Entry, const Elf64_Sym &Target) {
  unsigned Section = Object.sectionOf(Target, Entry.getSymbol());
  bool IsX86 = Object.Header.e_machine == EM_X86_64;
  // A displacement counts from the end of its instruction.
  bool IsDisplacement =
      (From.Header.sh_flags & SHF_EXECINSTR) &&
      is_contained<unsigned>({R_X86_64_PC32, R_X86_64_GOTPCREL,
                              R_X86_64_GOTPCRELX, R_X86_64_REX_GOTPCRELX},
                             Entry.getType());
  if (Target.getType() == STT_OBJECT)
    Exact.insert({Section, Target.st_value});
  if (IsX86 && (IsDisplacement ||
                is_contained<unsigned>({R_X86_64_64, R_X86_64_32, R_X86_64_32S},
                                       Entry.getType())))
    Exact.insert({Section, Target.st_value + Entry.r_addend +
                               (IsDisplacement ? sizeof(uint32_t) : 0)});
  else
    Anywhere.insert(Section);
}

// As nvcc and clang call them.
static bool isRegisteringFunction(StringRef Name) {
  return Name.contains("__sti____cudaRegisterAll") ||
         Name.contains("__nv_cudaEntityRegisterCallback") ||
         Name == "__cuda_register_globals" || Name == "__cuda_module_ctor";
}

HostVariables::HostVariables(const HostObject &Object) {
  const ElfImage &Elf = Object.Elf;
  bool HasManaged = is_contained(Object.Undefined, "__cudaRegisterManagedVar");
  if (!HasManaged && !is_contained(Object.Undefined, "__cudaRegisterVar"))
    return;
  for (const ElfSection &Section : Elf.Sections)
    if ((Section.Header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
        !holdsDeviceCode(Section.Name))
      Strings.push_back(Section.Data);
  // The shadow of a managed variable is a pointer.
  if (HasManaged)
    return;

  SymbolEditor Table(Elf);
  DenseMap<unsigned, SmallVector<const Elf64_Sym *, 2>> RegisteringIn;
  for (auto [Index, Symbol] : enumerate(Table.Symbols))
    if (Symbol.getType() == STT_FUNC &&
        isRegisteringFunction(Table.nameOf(Symbol)))
      RegisteringIn[Elf.sectionOf(Symbol, Index)].push_back(&Symbol);
  TakenAddresses Registered, Others;
  for (const ElfSection &Section : Elf.Sections) {
    unsigned From = Section.Header.sh_info;
    if (!Section.isRelocations() || From >= Elf.Sections.size() ||
        !(Elf.Sections[From].Header.sh_flags & SHF_ALLOC))
      continue;
    auto Functions = RegisteringIn.lookup(From);
    for (Elf64_Rela Entry : Section.relocations())
      if (Entry.getSymbol() < Table.Symbols.size()) {
        bool Registers = any_of(Functions, [&](const Elf64_Sym *Function) {
          return Entry.r_offset - Function->st_value < Function->st_size;
        });
        (Registers ? Registered : Others)
            .add(Elf, Elf.Sections[From], Entry,
                 Table.Symbols[Entry.getSymbol()]);
      }
  }

  for (auto [Index, Symbol] : enumerate(Table.Symbols)) {
    unsigned Section = Elf.sectionOf(Symbol, Index);
    StringRef Name = Table.nameOf(Symbol);
    bool IsHandle = Name.contains("__cudaFatCubinHandle") ||
                    Name.contains("__nv_fatbinhandle_for_managed_rt") ||
                    Name == "__cuda_gpubin_handle";
    if (Symbol.getType() == STT_OBJECT && !IsHandle &&
        Registered.mayLeadTo(Section, Symbol))
      Shadows.push_back({Name, Symbol.st_size,
                         Symbol.getBinding() != STB_LOCAL ||
                             Others.mayLeadTo(Section, Symbol)});
  }
}

HostAccess HostVariables::accessTo(StringRef Name, uint64_t Size) const {
  std::string Whole = Name.str() + '\0';
  if (none_of(Strings, [&](StringRef Data) { return Data.contains(Whole); }))
    return HostAccess::None;
  auto Fitting = make_filter_range(Shadows, [&](const Shadow &One) {
    return !Size || One.Size == Size ||
           (One.IsReachable && One.Name.contains(Name));
  });
  return Fitting.empty() || any_of(Fitting, std::mem_fn(&Shadow::IsReachable))
             ? HostAccess::Possible
             : HostAccess::OnlyRegistered;
}

} // namespace nvptx_passes
