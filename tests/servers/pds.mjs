// Bluesky's PDS, and the directory of identities that it needs, kept in memory. The environment holds the settings.
import { PDS } from '@atproto/pds'
import plc from '@did-plc/server'

const port = Number(new URL(process.env.PDS_DID_PLC_URL).port)
for (const make of [() => plc.PlcServer.create({ db: plc.Database.mock(), port }), () => PDS.fromEnv()]) {
  const server = await make()
  // Left alone, each would listen on every interface.
  const { listen } = server.app
  server.app.listen = (number) => listen.call(server.app, number, '127.0.0.1')
  await server.start()
}
