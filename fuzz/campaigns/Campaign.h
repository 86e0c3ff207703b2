//===- Campaign.h - Judges a space of programs on all cores -----*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_CAMPAIGNS_CAMPAIGN_H
#define SPVFLOW_FUZZ_CAMPAIGNS_CAMPAIGN_H

#include "fuzz/campaigns/Investigate.h"
#include "fuzz/campaigns/Space.h"

namespace spvflow::fuzz {

struct CampaignOptions {
  InvestigationOptions investigation;
  unsigned processes = 1;
  /// No program is started after this, but a reduction is finished.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// Ends the campaign at once when it turns true.
  std::function<bool()> isInterrupted;
};

/// Calls `onPart` with what each batch found. Fails if no worker starts.
llvm::Error runCampaign(const Space &space, const CampaignOptions &options,
                        llvm::function_ref<void(const FuzzReport &)> onPart);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_CAMPAIGNS_CAMPAIGN_H
