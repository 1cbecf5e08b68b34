using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Security.Authentication;

namespace Tickbox.Tests
{
    internal static class JoiningTests
    {
        public static void JoinsAndReadsTheWelcome(Rig rig)
        {
            Server server = rig.Serve(Rig.Yard + Rig.Lockstep);
            Client ann = rig.Start($"tcp://localhost:{server.Port}", new ClientOptions { Name = "ann", Room = "den" });
            var heard = new List<string>();
            ann.Welcomed += welcome => heard.Add($"{welcome.Game}/{welcome.Room}/{welcome.Player}/{ann.State.Tick}");
            ann.StatusChanged += status => heard.Add(status.ToString());
            Check.Refused("not_joined", () => ann.Frame());
            Check.Refused("not_joined", () => ann.SetInput("fire", true));

            rig.Until(() => ann.RoundTripMs > 0);
            Check.Items("yard/den/1/0 Connected", heard);
            Check.True(ann.Welcome.IsLockstep && !ann.Welcome.Resumed && ann.Entity == null, "she is new");
            Check.Equal(60, ann.Welcome.TickRate);
            Check.Equal("vector", ann.Welcome.Json["inputs"]["move"].AsString());
            rig.Advance(1, ann);
            Check.Equal("ann", ann.State.Player(1)["name"].AsString());
            Check.Equal(PredictionLevel.None, ann.Prediction);
        }

        public static void ARefusedJoinClosesWithTheServersCode(Rig rig)
        {
            string address = rig.Serve(Rig.Yard + Rig.Lockstep).Address;
            Check.Equal("unknown_game", rig.Refusal(address, new ClientOptions { Game = "chess" }).Code);
            Check.Equal("bad_name", rig.Refusal(address, new ClientOptions { Room = "a b" }).Code);
            Check.Equal("bad_resume", rig.Refusal(address, new ClientOptions { Resume = "mine" }).Code);
            rig.Join(address);
            rig.Join(address);
            Check.Equal("room_full", rig.Refusal(address).Code);

            string guarded = rig.Serve(Rig.Yard + " --token-secret " + new string('s', 40)).Address;
            Check.Equal("bad_token", rig.Refusal(guarded, new ClientOptions { Token = "a.b.c" }).Code);
        }

        public static void BadAddressesAndOptionsThrowAtOnce(Rig rig)
        {
            foreach (string address in new[] { "", "ws://localhost:1", "localhost:99999", "localhost:1/room", "a b" })
            {
                Check.Refused("bad_address", () => rig.Start(address));
            }
            rig.Start("[::1]:1").Dispose();
            var options = new ClientOptions { Events = new[] { "scores" } };
            Check.Holds("scores", Check.Throws<TickboxException>(() => rig.Start("localhost:1", options)).Message);
            Check.Refused("bad_input", () => rig.Start("localhost:1", new ClientOptions { ReconnectMs = -1 }));
        }

        public static void NoServerIsUnreachableAndSaysWhy(Rig rig)
        {
            Server server = rig.Serve(Rig.Yard);
            server.Kill();
            TickboxException reason = rig.Refusal(server.Address);
            Check.Equal("unreachable", reason.Code);
            Check.Holds(server.Address, reason.Message);
            Check.Equal(SocketError.ConnectionRefused, ((SocketException)reason.InnerException).SocketErrorCode);
        }

        public static void ASpectatorOnlyWatches(Rig rig)
        {
            string address = rig.Serve(Rig.Yard + Rig.Lockstep).Address;
            Client ann = rig.Join(address);
            Client eve = rig.Join(address, new ClientOptions { Spectate = true });
            rig.Advance(6, ann);
            rig.Until(() => eve.State.Tick == 6);
            Check.Equal(ann.State.Hash, eve.State.Hash);
            Check.True(eve.Welcome.Player == 0 && eve.Welcome.Resume == null && eve.Frame().Own == null, "no seat");
            Check.Refused("spectator", () => eve.SetInput("fire", true));
            Check.Refused("spectator", () => eve.Message("echo"));
            Check.Refused("spectator", () => eve.Advance(7));
        }

        public static void PlaysOverTlsAndAsksAboutTheCertificateInUpdate(Rig rig)
        {
            Server server = rig.Serve(Rig.Yard + Rig.Lockstep + rig.Tls());
            var pinned = rig.Pinned();
            var threads = new List<int>();
            Client ann = rig.Join("tls://" + server.Address, new ClientOptions
            {
                ValidateCertificate = (sender, certificate, chain, errors) =>
                {
                    threads.Add(Environment.CurrentManagedThreadId);
                    return pinned(sender, certificate, chain, errors);
                },
            });
            Check.Equal(Environment.CurrentManagedThreadId, threads.Single());

            List<GameEvent> echoes = Rig.Events(ann, "custom");
            string text = new string('é', 20000); // several records each way
            ann.Message("echo", text);
            rig.Advance(5, ann);
            Check.Equal(text, echoes.Single()["data"].AsString());
        }

        public static void AnUntrustedCertificateIsRefused(Rig rig)
        {
            string address = rig.Serve(Rig.Yard + rig.Tls()).Address;
            var pinned = new ClientOptions { ValidateCertificate = rig.Pinned() };
            Check.True(rig.Refusal("tls://" + address).InnerException is AuthenticationException, "the system refuses");
            Check.Equal("unreachable", rig.Refusal(address).Code);

            string impostor = rig.Serve(Rig.Yard + rig.Tls()).Address;
            Check.True(rig.Refusal(impostor, pinned).InnerException is AuthenticationException, "the pin refuses");
            Check.Equal("unreachable", rig.Refusal(rig.Serve(Rig.Yard).Address, pinned).Code);
            rig.Join(address, pinned);

            Client ann = rig.Start(address, new ClientOptions
            {
                ValidateCertificate = (sender, certificate, chain, errors) => { throw new FormatException(); },
            });
            Check.Throws<FormatException>(() => rig.Until(() => false));
            rig.Until(() => ann.Status == ClientStatus.Closed);
        }
    }
}
