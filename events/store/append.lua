-- The only write to a game. Lua does not roll back, so every check comes before the first change.
local log, requests, intents, subscribed, announcements, held, epoch, feed = unpack(KEYS, 1, 8)
local expected, token, version, payload, request, record, keep_ms, intent, channel, game_id, plan = unpack(ARGV)

local tail = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
local moved_on = (tail and tail[2][2] or '') ~= expected
if moved_on then
  -- This very append, sent again because its reply was lost.
  local own = redis.call('XRANGE', log, version, version)[1]
  if own and own[2][2] == token then return {'done'} end
end
if request ~= '' then
  local known = redis.call('HGET', requests, request)
  if known then return {'known', known} end
end
plan = cjson.decode(plan)
if redis.call('HGET', held, game_id) ~= (plan.hold or false) then return {'held'} end
if moved_on then return {'conflict'} end
if intent ~= '' and redis.call('HEXISTS', intents, intent) == 0 then return {'claimed'} end

redis.call('XADD', log, version .. '-0', 't', token, 'e', payload)
if plan.feed then redis.call('XADD', feed, '*', 'e', plan.feed) end
if plan.lift then redis.call('HDEL', held, game_id) end
if intent ~= '' then redis.call('HDEL', intents, intent) end
if request ~= '' then
  redis.call('HSET', requests, request, record)
  redis.call('PEXPIRE', requests, keep_ms)
end
-- Each change is {key's index, member, score}; with no score it removes.
for _, change in ipairs(plan.changes) do
  if change[3] then
    redis.call('ZADD', KEYS[change[1]], change[3], change[2])
  else
    redis.call('ZREM', KEYS[change[1]], change[2])
  end
end
for _, wanted in ipairs(redis.call('SMISMEMBER', subscribed, '*', unpack(plan.types))) do
  if wanted == 1 then
    local mark = redis.call('GET', epoch)
    redis.call('ZADD', announcements, plan.at, plan.announcement .. (mark and ':' .. mark or ''))
    break
  end
end
-- The move is made by now. Viewers also poll, so a refused notice must not fail it.
redis.pcall('PUBLISH', channel, 'game ' .. game_id .. ' ' .. version)
return {'done'}
