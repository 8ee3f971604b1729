-- SPDX-License-Identifier: GPL-2.0
-- Workload.java for Lua. Each program here has the work and the digest of its Java namesake.

local fmod = math.fmod
local workload = {}
local seed

function workload.random(bound)
  seed = seed * 6364136223846793005 + 1442695040888963407
  return (seed >> 33) % bound
end

function workload.mix(digest, value)
  return fmod(digest * 1000003 + value, 1000000007)
end

-- What is left of an integer in 32 bits.
function workload.int(value)
  return (value + 0x80000000 & 0xffffffff) - 0x80000000
end

-- String.hashCode().
function workload.hash(text)
  local hash = 0
  for _, code in utf8.codes(text) do
    hash = 31 * hash + code
  end
  return workload.int(hash)
end

-- Lua's only fine clock is the processor time, which can only flatter it.
function workload.measure(round, expected)
  local function check_round()
    seed = 1
    local digest = round()
    if digest ~= expected then
      error(("the digest is %d, not %d"):format(digest, expected))
    end
  end

  local function time_rounds(least_rounds, least_seconds)
    local start, rounds = os.clock(), 0
    repeat
      check_round()
      rounds = rounds + 1
    until rounds >= least_rounds and os.clock() - start >= least_seconds
    return (os.clock() - start) / rounds
  end

  local seconds = tonumber((arg[1] or ""):match("^(%d+)s$"))
  time_rounds(1, seconds or 0)
  print(math.floor(time_rounds(seconds and 1 or tonumber(arg[1] or 10), seconds or 0) * 1e6))
end

return workload
